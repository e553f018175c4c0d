// Bring your own host: the least that the runtime needs, in plain JS over --remote-debugging-pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export async function openPipeHost(executable) {
  const profile = mkdtempSync(join(tmpdir(), "pipe-host-"));
  const flags = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-background-networking",
    `--user-data-dir=${profile}`,
  ];
  if (process.getuid() === 0) flags.push("--no-sandbox");
  const browser = spawn(executable, [...flags, "about:blank"], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  await once(browser, "spawn");
  const exited = once(browser, "exit");
  const [commands, messages] = [browser.stdio[3].on("error", () => {}), browser.stdio[4]];

  // The host's own commands count down, and the runtime's count up.
  const answers = new Map();
  let lastId = 0;
  function ask(method) {
    host.sendCDPMessage(JSON.stringify({ id: --lastId, method }));
    return new Promise((resolve) => answers.set(lastId, resolve));
  }
  function receive(text) {
    if (!text.startsWith('{"id":-')) return host.onCDPMessage?.(text);
    const { id, result } = JSON.parse(text);
    answers.get(id)(result);
    answers.delete(id);
  }

  let unfinished = "";
  messages.setEncoding("utf8").on("data", (chunk) => {
    const texts = chunk.split("\0");
    texts[0] = unfinished + texts[0];
    unfinished = texts.pop();
    texts.forEach(receive);
  });

  const host = {
    sendCDPMessage: (text) => void commands.write(`${text}\0`),
    async listTabs() {
      const tabs = (await ask("Target.getTargets")).targetInfos.filter((target) => target.type === "page");
      return tabs.length > 0 ? { tabs } : host.listTabs();
    },
    async close() {
      void ask("Browser.close");
      await exited;
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  void exited.then(() => host.onSendCDPMessageError?.("the browser has ended", "EGO_CDP_CHANNEL_UNAVAILABLE"));
  return host;
}
