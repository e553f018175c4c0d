// The variables by which the MCP server instructs a command.

/** The key under which the keeper notes the task space that the script selects. */
export const SELECTION_VARIABLE = "EGO_NATIVE_SELECTION_KEY";
/** For a confined command: the client's roots, as a JSON list of paths. */
export const ROOTS_VARIABLE = "EGO_NATIVE_ROOTS";
