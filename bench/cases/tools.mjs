// Each command-line tool on the same Chromium, with the same jobs. A job resolves with what the command printed.
import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const executable = createRequire(import.meta.url)("ego-native/addon").findBrowser();
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const home = process.env.EGO_NATIVE_HOME;

function commandOf([program, ...first], variables) {
  const options = { env: { ...process.env, ...variables }, cwd: home, maxBuffer: 1 << 28 };
  return async (...args) => (await promisify(execFile)(program, [...first, ...args], options)).stdout;
}

function ours(...flags) {
  const run = commandOf([here("../../dist/ego-native"), ...flags]);
  const script = (code) => run("-e", code);
  return {
    run,
    script,
    open: (url) => script(`await page.goto("${url}")`),
    title: () => script("console.log(await page.title())"),
    snapshot: () => script("console.log(await page.snapshot({ compact: true }))"),
    look: () => run("look", "--all"),
    refOf: (line) => /@\d+/.exec(line)[0],
    click: (ref) => script(`await page.click("${ref}")`),
    clickAndLook: (selector) => run("click", selector),
    evaluate: (code) => script(`console.log(await page.evaluate(${JSON.stringify(code)}))`),
    form: (url) =>
      script(`await page.goto("${url}"); await page.fill("[name=name]", "Ada"); await page.selectOption("select", "Sencha");
        await page.check("[name=gift]"); await page.click("button"); console.log(await page.innerText("h1"))`),
    formInSteps: (url) =>
      run("do", `open ${url}; fill Name Ada; select Tea Sencha; check "Gift wrap"; click Order`, "--all"),
    daemon: () => /process (\d+)/.exec(readFileSync(`${home}/ego-native-${process.getuid()}/default.log`, "utf8"))[1],
    stop: () => run("stop"),
  };
}

export const PLAYWRIGHT_BROWSER = {
  PLAYWRIGHT_MCP_BROWSER: "chromium",
  PLAYWRIGHT_MCP_EXECUTABLE_PATH: executable,
  PLAYWRIGHT_MCP_SANDBOX: "false",
};

export const TOOLS = {
  native: ours,
  "agent-browser"() {
    const binary = here(`../peers/node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
    chmodSync(binary, 0o755);
    const run = commandOf([binary], {
      AGENT_BROWSER_SOCKET_DIR: home,
      AGENT_BROWSER_EXECUTABLE_PATH: executable,
      AGENT_BROWSER_ARGS: "--no-sandbox",
    });
    return {
      run,
      open: (url) => run("open", url),
      title: () => run("get", "title"),
      snapshot: () => run("snapshot"),
      refOf: (line) => `@${/ref=(\w+)/.exec(line)[1]}`,
      click: (ref) => run("click", ref),
      clickAndLook: (selector) => run("click", selector).then(() => run("snapshot")),
      evaluate: (code) => run("eval", code),
      form: (url) =>
        run(
          "batch",
          `open ${url}`,
          "fill [name=name] Ada",
          "select select Sencha",
          "check [name=gift]",
          "click button",
          "wait --text Thanks",
          "get text h1",
        ),
      daemon: () => readFileSync(`${home}/default.pid`, "utf8").trim(),
      stop: () => run("close"),
    };
  },
  "Playwright CLI"({ settles = false } = {}) {
    const run = commandOf([process.execPath, here("../peers/node_modules/.bin/playwright-cli")], {
      ...PLAYWRIGHT_BROWSER,
      ...(!settles && { PLAYWRIGHT_MCP_TIMEOUT_SETTLE: "0" }),
    });
    let daemon;
    return {
      run,
      open: async (url) => (daemon ? run("goto", url) : (daemon = /pid (\d+)/.exec(await run("open", url))[1])),
      title: () => run("eval", "document.title"),
      snapshot: () => run("snapshot"),
      refOf: (line) => /ref=(\w+)/.exec(line)[1],
      click: (ref) => run("click", ref),
      clickAndLook: (selector) => run("click", selector).then(() => run("snapshot")),
      evaluate: (code) => run("eval", code),
      form: (url) =>
        run(
          "run-code",
          `async (page) => { await page.goto("${url}"); await page.fill("[name=name]", "Ada"); await page.selectOption("select", "Sencha");
          await page.check("[name=gift]"); await page.click("button"); return page.innerText("h1") }`,
        ),
      daemon: () => daemon,
      stop: () => run("close").then(() => (daemon = undefined)),
    };
  },
};
