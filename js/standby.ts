// The Node process that a keeper holds ready. It loads all that a script needs, and then runs one command.
const { setFlagsFromString } = process.getBuiltinModule("node:v8");

// Time is free now, so every function is compiled before its first call.
setFlagsFromString("--no-lazy");
const { standBy } = await import("./cli/standby.js");
setFlagsFromString("--lazy");

const [nodeChoice = "", socket = ""] = process.argv.slice(2);
await standBy(socket, `${import.meta.dirname}/cli.js`, nodeChoice);

export {};
