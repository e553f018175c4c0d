// The half that nothing is tuned on. Whoever works on a tool should not read it.
export async function install() {}
export default [];
