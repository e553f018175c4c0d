import { doctor } from "./doctor.js";
import { forget } from "./forget.js";
import { integrate } from "../ego-lite/integrate.js";
import { closeSpace, listSpaces, stopKeeper, transfer, view } from "./keeper-commands.js";
import type { CommandName, Options } from "./options.js";
import { exportRecord, log } from "./record-commands.js";
import { learnRoutine, routinesCommand } from "./routine-commands.js";
import { secretCommand } from "./secret-command.js";
import { skill } from "./skill.js";
import { serveMcp } from "./mcp-command.js";

export const COMMANDS: Record<CommandName, (options: Options) => Promise<string | void>> = {
  spaces: listSpaces,
  take: transfer,
  give: transfer,
  close: closeSpace,
  stop: stopKeeper,
  forget,
  view,
  log,
  export: exportRecord,
  learn: learnRoutine,
  routines: routinesCommand,
  doctor,
  install: async (options) => (await import("./install/install.js")).install(options),
  secret: secretCommand,
  skill,
  integrate,
  mcp: serveMcp,
};
