// A trial of browser CLIs for agents, on real apps. Run it without arguments for the commands.
import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import bugs from "./bugs.mjs";
import { answers, freePort, HOME, launch, run, TOOLS, write } from "./common.mjs";
import { installFirstTwo } from "./tuning/install.mjs";
import first from "./tuning/first.mjs";
import second from "./tuning/second.mjs";
import third, { install as installThird } from "./tuning/third.mjs";
import fourth, { install as installFourth } from "./tuning/fourth.mjs";
import fifth, { install as installFifth } from "./tuning/fifth.mjs";
import sixth, { install as installSixth } from "./tuning/sixth.mjs";
import seventh, { install as installSeventh } from "./tuning/seventh.mjs";
import untouched, { install as installUntouched } from "./untouched.mjs";

const USAGE = `TRIAL_HOME=DIR EGO=PATH node trial.mjs COMMAND
  install TASKS...         their apps, once; needs apt, Python, npm and micromamba
  start TASKS RUN          tuning-1 to tuning-7, untouched or bugs, with fresh data
  brief RUN TOOL           ego-native, or from bench/peers agent-browser, playwright-cli or chrome-devtools
  report RUN
  transcript RUN [TASK]
  stop RUN`;
const HALVES = {
  "tuning-1": first,
  "tuning-2": second,
  "tuning-3": third,
  "tuning-4": fourth,
  "tuning-5": fifth,
  "tuning-6": sixth,
  "tuning-7": seventh,
  untouched,
  bugs,
};
const INSTALLERS = {
  "tuning-1": installFirstTwo,
  "tuning-2": installFirstTwo,
  "tuning-3": installThird,
  "tuning-4": installFourth,
  "tuning-5": installFifth,
  "tuning-6": installSixth,
  "tuning-7": installSeventh,
  untouched: installUntouched,
};
const SELF = fileURLToPath(import.meta.url);
const PEERS = fileURLToPath(new URL("../peers/node_modules", import.meta.url));
const CHROMIUM = process.env.TRIAL_BROWSER ?? "/usr/bin/chromium";
const TURN_SECONDS = 110;

// Apart from the browser's path and sandbox, each tool keeps its defaults.
const CLIS = {
  "ego-native": {
    program: () => [resolve(process.env.EGO ?? fail("Set EGO to the path of ego-native."))],
    skill: (program) => run([...program, "skill"]),
    // Spaces share their logins, so each task has a keeper of its own and signs in as the peers must.
    env: (dir, task) => ({ EGO_NATIVE_HOME: `${dir}/s/${task}` }),
    close: () => "stop",
  },
  "agent-browser": {
    program() {
      const binary = `${PEERS}/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`;
      chmodSync(binary, 0o755);
      return [binary];
    },
    // Its SKILL.md is a stub that asks for this command.
    skill: (program) => run([...program, "skills", "get", "core"]),
    env: (dir, task) => ({
      AGENT_BROWSER_SOCKET_DIR: `${dir}/s`,
      AGENT_BROWSER_SESSION: task,
      AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM,
      AGENT_BROWSER_ARGS: "--no-sandbox",
    }),
    close: () => "close",
    stop: "close --all",
  },
  "playwright-cli": {
    program: () => [process.execPath, `${PEERS}/.bin/playwright-cli`],
    skill: () => readFileSync(`${PEERS}/@playwright/cli/skills/playwright-cli/SKILL.md`, "utf8"),
    references: `${PEERS}/@playwright/cli/skills/playwright-cli/references`,
    env: (dir, task) => ({
      PLAYWRIGHT_CLI_SESSION: task,
      PLAYWRIGHT_MCP_BROWSER: "chromium",
      PLAYWRIGHT_MCP_EXECUTABLE_PATH: CHROMIUM,
      PLAYWRIGHT_MCP_SANDBOX: "false",
    }),
    // Only those of the workspace, which is the task's folder.
    close: () => "close-all",
  },
  // The command of chrome-devtools-mcp, which has the server's tools.
  "chrome-devtools": {
    program: () => [process.execPath, `${PEERS}/.bin/chrome-devtools`],
    skill: () => readFileSync(`${PEERS}/chrome-devtools-mcp/skills/chrome-devtools-cli/SKILL.md`, "utf8"),
    env: (dir, task) => ({
      XDG_RUNTIME_DIR: `${dir}/s/${task}`,
      CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
      CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1",
    }),
    // It takes the browser's path only here. This is no turn.
    open: `start --executablePath ${CHROMIUM} --chromeArg=--no-sandbox --no-performanceCrux`,
    close: () => "stop",
  },
};

function fail(message) {
  console.error(message);
  process.exit(2);
}
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const dirOf = (name) => (/^[\w-]+$/.test(name ?? "") ? `${HOME}/${name}` : fail(USAGE));
const save = (state) => write(state.dir, { "state.json": JSON.stringify(state) });
const load = (name) =>
  existsSync(`${dirOf(name)}/state.json`)
    ? JSON.parse(readFileSync(`${dirOf(name)}/state.json`, "utf8"))
    : fail(`No run ${name}.`);
const log = ({ dir }, entry) => appendFileSync(`${dir}/log.jsonl`, `${JSON.stringify({ at: new Date(), ...entry })}\n`);
const entriesOf = ({ dir }) =>
  readFileSync(`${dir}/log.jsonl`, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const tasksOf = ({ half }) =>
  HALVES[half].flatMap((app) => app.tasks.map((task, i) => ({ ...task, app, id: `${app.name}-${i + 1}` })));
const urlOf = (state, app) => `http://127.0.0.1:${state.ports[app.name]}${app.path ?? "/"}`;
const passes = (state, task, answer = "") => Boolean(task.check(`${state.dir}/apps/${task.app.name}`, answer));

function openTask(name, id) {
  const state = load(name);
  if (!tasksOf(state).some((task) => task.id === id)) fail(`No task ${id}.`);
  if (entriesOf(state).some((entry) => entry.task === id && "answer" in entry)) fail(`${id} has ended.`);
  return state;
}

function bash({ dir, tool }, task, command) {
  const cwd = `${dir}/work/${task}`;
  mkdirSync(tool === "playwright-cli" ? `${cwd}/.playwright` : cwd, { recursive: true });
  const env = { ...process.env, ...CLIS[tool].env(dir, task), PATH: `${dir}/bin:${process.env.PATH}` };
  // A file keeps stdout and stderr in order, and a daemon that inherits it holds nothing up.
  const folder = mkdtempSync(`${dir}/out-`);
  const out = openSync(`${folder}/out`, "a");
  const { status } = spawnSync("timeout", ["-k", "2", TURN_SECONDS, "bash", "-c", command], {
    cwd,
    env,
    stdio: ["ignore", out, out],
  });
  const output = readFileSync(`${folder}/out`, "utf8");
  rmSync(folder, { recursive: true });
  return { output, status };
}

function signal(pid, name) {
  try {
    return process.kill(-pid, name);
  } catch {
    return false;
  }
}

async function seed(app) {
  const dir = `${HOME}/seed/${app.name}`;
  if (existsSync(`${dir}.done`)) return;
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  await app.seed(dir);
  writeFileSync(`${dir}.done`, "");
}

const COMMANDS = {
  async install(...halves) {
    if (halves.length === 0 || !halves.every((half) => Object.hasOwn(HALVES, half))) fail(USAGE);
    mkdirSync(TOOLS, { recursive: true });
    for (const half of halves) await INSTALLERS[half]?.();
    const seeds = halves.flatMap((half) => HALVES[half]).map(seed);
    // All must end first, or a seed's server would be left running.
    for (const { reason } of await Promise.allSettled(seeds)) {
      if (!reason) continue;
      console.error(reason);
      process.exitCode = 1;
    }
  },

  async start(half, name) {
    const apps = HALVES[half] ?? fail(USAGE);
    const state = { half, dir: dirOf(name), ports: {}, pids: [] };
    if (existsSync(state.dir)) fail(`${state.dir} exists: take another name.`);
    write(state.dir, { "log.jsonl": "" });
    mkdirSync(`${state.dir}/s`, { mode: 0o700 });
    save(state);
    try {
      for (const app of apps) {
        const dir = `${state.dir}/apps/${app.name}`;
        await seed(app);
        cpSync(`${HOME}/seed/${app.name}`, dir, { recursive: true });
        state.ports[app.name] = await freePort();
        state.pids.push(launch(await app.serve(dir, state.ports[app.name]), dir).pid);
        save(state);
      }
      await Promise.all(apps.map((app) => answers(urlOf(state, app))));
      for (const task of tasksOf(state)) if (passes(state, task)) throw new Error(`${task.id} passes on fresh data.`);
    } catch (error) {
      await COMMANDS.stop(name);
      throw error;
    }
    for (const app of apps) console.log(app.name, urlOf(state, app));
  },

  async brief(name, tool) {
    const cli = CLIS[tool] ?? fail(USAGE);
    const state = load(name);
    if (state.tool && state.tool !== tool) fail(`This run is for ${state.tool}.`);
    save({ ...state, tool });
    const { dir } = state;
    const program = cli.program();
    const own = (command) => ["env", `TRIAL_HOME=${HOME}`, process.execPath, SELF, command, name];
    for (const [file, words] of Object.entries({
      [`bin/${tool}`]: program,
      turn: own("turn"),
      answer: own("answer"),
    })) {
      write(dir, { [file]: `#!/bin/sh\nexec ${words.map(quote).join(" ")} "$@"\n` });
      chmodSync(`${dir}/${file}`, 0o755);
    }
    // The skill links to these by relative path.
    if (cli.references)
      for (const { id } of tasksOf(state)) cpSync(cli.references, `${dir}/work/${id}/references`, { recursive: true });
    const skill = await cli.skill(program);
    const tasks = tasksOf(state).map(
      ({ id, app, text }) =>
        `## ${id}\n\nStart at ${urlOf(state, app)}${app.login ? ` (log in: ${app.login})` : ""}\n\n${text}`,
    );
    write(dir, {
      "skill.md": skill,
      "brief.md": `${skill}

---

# Tasks

${tasks.join("\n\n")}

# How to call

Do the tasks in order, in the browser, with \`${tool}\`. Every turn is exactly one call, with any bash on stdin:

\`\`\`bash
${dir}/turn TASK_ID <<'END'
${tool} ...
END
\`\`\`

There \`${tool}\` is on PATH, headless, and already set up with a session of its own for that task: do not name another.
A turn is ended after ${TURN_SECONDS} seconds. Reading a file that the tool wrote, such as a snapshot, must go through \`turn\` too.
Use the apps' pages as a user would. Do not read their files or databases, or the trial's own files.

End each task with this, which is not a turn and closes the task's browser. TEXT is only the answer if the task asks
for one, otherwise "done" or "gave up". It is final.

\`\`\`bash
${dir}/answer TASK_ID TEXT
\`\`\`
`,
    });
    console.log(`${dir}/brief.md`);
  },

  turn(name, task) {
    const state = openTask(name, task);
    const command = readFileSync(0, "utf8");
    const { open } = CLIS[state.tool];
    if (open && !entriesOf(state).some((entry) => entry.task === task)) bash(state, task, `${state.tool} ${open}`);
    const began = Date.now();
    const { output, status } = bash(state, task, command);
    log(state, { task, command, output, status, ms: Date.now() - began });
    process.stdout.write(output);
    process.exitCode = status ?? 1;
  },

  answer(name, task, ...words) {
    const state = openTask(name, task);
    log(state, { task, answer: words.join(" ") });
    bash(state, task, `${state.tool} ${CLIS[state.tool].close(task)}`);
    console.log(`${task} has ended.`);
  },

  async stop(name) {
    const state = load(name);
    const cli = CLIS[state.tool];
    const used = [...new Set(entriesOf(state).map((entry) => entry.task))];
    const ended = new Set(entriesOf(state).flatMap((entry) => ("answer" in entry ? entry.task : [])));
    for (const task of used) if (!cli.stop && !ended.has(task)) bash(state, task, `${state.tool} ${cli.close(task)}`);
    if (used.length && cli.stop) bash(state, used[0], `${state.tool} ${cli.stop}`);
    for (const pid of state.pids) signal(pid, "SIGTERM");
    for (let i = 0; i < 50 && state.pids.some((pid) => signal(pid, 0)); i++) await sleep(100);
    for (const pid of state.pids) signal(pid, "SIGKILL");
    save({ ...state, pids: [] });
  },

  async report(name) {
    const { encode } = await import("gpt-tokenizer");
    const tokens = (text) => encode(text, { disallowedSpecial: new Set() }).length;
    const state = load(name);
    const rows = {};
    const total = { right: 0, turns: 0, read: 0, written: 0, seconds: 0 };
    for (const task of tasksOf(state)) {
      const entries = entriesOf(state).filter((entry) => entry.task === task.id);
      const turns = entries.filter((entry) => "command" in entry);
      const sum = (of) => turns.reduce((all, turn) => all + of(turn), 0);
      const row = {
        right: passes(state, task, entries.find((entry) => "answer" in entry)?.answer),
        turns: turns.length,
        read: sum((turn) => tokens(turn.output)),
        written: sum((turn) => tokens(turn.command)),
        seconds: Math.round(sum((turn) => turn.ms) / 1000),
      };
      for (const key of Object.keys(total)) total[key] += row[key];
      rows[task.id] = row;
    }
    if (state.tool)
      console.log(
        `${state.tool}, ${state.half}; its skill, not counted below: ${tokens(readFileSync(`${state.dir}/skill.md`, "utf8"))} tokens`,
      );
    console.table({ ...rows, total });
  },

  transcript(name, only) {
    for (const { task, command, output, status, ms, answer } of entriesOf(load(name))) {
      if (only && task !== only) continue;
      console.log(
        command === undefined
          ? `=== ${task} answer: ${answer}`
          : `=== ${task} (${ms} ms, exit ${status})\n${command}---\n${output}`,
      );
    }
  },
};

const [verb, ...rest] = process.argv.slice(2);
await (Object.hasOwn(COMMANDS, verb) ? COMMANDS[verb](...rest) : fail(USAGE));
