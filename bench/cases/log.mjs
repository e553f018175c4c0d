// Logs `size` lines. The runner times the whole process, and counts the lines.
import { finish, peer, size, subject } from "../measure.mjs";

const LOGGERS = {
  async native() {
    const { bufferOutput, installLifecycleFlush } = await import("ego-native");
    installLifecycleFlush();
    return (line) => bufferOutput(`${line}\n`);
  },
  "ego-lite"() {
    const held = [];
    process.once("beforeExit", () => held.forEach((chunk) => process.stdout.write(chunk)));
    return (line) => held.push(`${line}\n`);
  },
  pino() {
    const logger = peer("pino")({ base: null, timestamp: false });
    return (line) => logger.info(line);
  },
  "console.log": () => console.log,
  // The floor: Node starts and builds each line, and no logger can take less.
  "no output": () => (line) => (globalThis.last = `${line}\n`),
};

const log = await LOGGERS[subject]();
process.on("exit", () => finish({}));
for (let n = 0; n < size; n++) log(`row ${n}: a line of about the length that a script prints`);
