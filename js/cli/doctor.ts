import { launch } from "../chromium.js";
import { chosenConfigPath } from "../config/config-file.js";
import { describeGuard } from "../config/guards.js";
import { addon, addonPath, createBrowserRuntime, isNativeAvailable, messageOf } from "../core.js";
import { hubOf } from "../host/hub.js";
import { keeperPlan } from "../host/plans.js";
import { runReporter } from "../dialects/wrap.js";
import { withConfig } from "./configured.js";
import { joinKeeper, spacesOf } from "./keeper-commands.js";
import type { Options } from "./options.js";

const FROZEN_AFTER_MS = 3000;

/** Each says what it found, or throws the problem with its remedy. */
const CHECKS: Record<string, (options: Options) => Promise<string>> = {
  addon: async () => `version ${addon().version()} at ${addonPath()}`,
  async Node() {
    const isBelow = (version: string) => process.versions.node.localeCompare(version, "en", { numeric: true }) < 0;
    if (isBelow("20.19") || (!isBelow("21") && isBelow("22.3")))
      throw new Error(`${process.version} is too old. Install Node 20.19, or 22.3 or later`);
    return process.version;
  },
  async sandbox() {
    const problem = addon().checkSandbox();
    if (problem) throw new Error(problem);
    return "none is in the way";
  },
  async browser({ browser }) {
    const host = await launch({ headless: browser.headless, executable: browser.executable, args: browser.args });
    const { currentVersion } = await host.getBrowserVersion();
    await host.close();
    return `version ${currentVersion} at ${addon().findBrowser(browser.executable)}`;
  },
  async keeper({ browser }) {
    const host = await joinKeeper(browser, "join");
    if (!host) return "not running; the first script starts it";
    const browserName = host.pid ? `browser process ${host.pid}` : "a browser that it connected to";
    await createBrowserRuntime({ host: () => host })
      .rawCdp("Browser.getVersion", {}, undefined, FROZEN_AFTER_MS)
      .catch(() => {
        throw new Error(
          `running, but ${browserName} does not answer: it is frozen or stopped. \`ego-native stop\` ends it`,
        );
      });
    return `running, with ${browserName} and ${(await spacesOf(host)).length} task space(s)`;
  },
  async guards(given) {
    const { browser, guards, confine } = withConfig(given);
    const host = await joinKeeper(browser, "join");
    const held = host ? (hubOf(host)?.ready.guards ?? []) : undefined;
    const asked = guards.map(describeGuard);
    const all = [
      ...new Set([...asked, ...(held ?? addon().savedGuards(keeperPlan("join", browser).name))]),
      ...(confine ? ["scripts confined"] : []),
    ];
    if (held?.length === 0 && asked.length > 0)
      throw new Error(`${asked.join("; ")}, but the keeper was started without them. \`ego-native stop\` ends it`);
    const file = process.getBuiltinModule("node:fs").existsSync(chosenConfigPath()) ? "config" : "no config";
    return `${all.join("; ") || "none"} (${file} at ${chosenConfigPath()})`;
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
      // Every later check would say the same.
      if (check === "sandbox") break;
    }
  }
  // The sandbox is checked early, but its line comes last: programs know the others by their places.
  findings.sort((one, other) => Number(one.check === "sandbox") - Number(other.check === "sandbox"));
  if (options.modes.json) return JSON.stringify(findings);
  return findings.map(({ check, ok, detail }) => `${ok ? "ok     " : "PROBLEM"} ${check}: ${detail}`).join("\n");
}
