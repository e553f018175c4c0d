import { launch } from "../chromium.js";
import { addon, addonPath, isNativeAvailable, messageOf } from "../core.js";
import { runReporter } from "../sdk/context.js";
import { joinKeeper, spacesOf } from "./keeper-commands.js";
import type { Options } from "./options.js";

const OLDEST_NODE = "20.19";

/** Each says what it found, or throws the problem with its remedy. */
const CHECKS: Record<string, (options: Options) => Promise<string>> = {
  addon: async () => `version ${addon().version()} at ${addonPath()}`,
  async Node() {
    const isOld = process.versions.node.localeCompare(OLDEST_NODE, "en", { numeric: true }) < 0;
    if (isOld) throw new Error(`${process.version} is too old. Install Node ${OLDEST_NODE} or later`);
    return process.version;
  },
  async browser({ browser }) {
    const host = await launch({ headless: browser.headless });
    const { currentVersion } = await host.getBrowserVersion();
    await host.close();
    return `version ${currentVersion} at ${addon().findBrowser()}`;
  },
  async keeper({ browser }) {
    const host = await joinKeeper(browser);
    if (!host) return "not running; the first script starts it";
    return `running, with browser process ${host.pid} and ${(await spacesOf(host)).length} task space(s)`;
  },
};

export async function doctor(options: Options): Promise<string> {
  // Without the addon there is no reporter, and nothing further to check.
  const report = isNativeAvailable() ? runReporter() : undefined;
  report?.setMode(options.modes);
  const checks = Object.entries(CHECKS).slice(0, report ? undefined : 2);
  const progress = report?.progress(checks.map(([name]) => name));
  const findings: { check: string; ok: boolean; detail: string }[] = [];
  for (const [check, run] of checks) {
    progress?.startPhase();
    try {
      findings.push({ check, ok: true, detail: await run(options) });
      progress?.completePhase();
    } catch (error) {
      findings.push({ check, ok: false, detail: messageOf(error) });
      progress?.failPhase();
      process.exitCode = 1;
    }
  }
  if (options.modes.json) return JSON.stringify(findings);
  return findings.map(({ check, ok, detail }) => `${ok ? "ok     " : "PROBLEM"} ${check}: ${detail}`).join("\n");
}
