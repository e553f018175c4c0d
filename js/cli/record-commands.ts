// `ego-native log` and `ego-native export`.
import { notify, printable, quote, toJson } from "../core.js";
import { makeParent, writePrivately } from "../files.js";
import { pickSpace } from "../engine/spaces.js";
import { toError } from "../host/connection.js";
import { hubOf } from "../host/hub.js";
import type { Record as SpaceRecord, Step } from "../host/protocol.js";
import type { ChromiumHost } from "../host/types.js";
import { exportReport } from "../record/export/report.js";
import { exportTest } from "../record/export/test.js";
import { clockOf, effectsOf, headlineOf, kindOf, tabNamesOf } from "../record/words.js";
import { helpersFor } from "../sdk/install.js";
import { joinKeeper, spacesOf } from "./keeper-commands.js";
import { type Options, UsageError } from "./options.js";
import { type Records, recordsOf } from "./records.js";

const fs = process.getBuiltinModule("node:fs");

function failure(error: string): Error {
  return toError({ error, error_code: "EGO_OPERATION_FAILED" });
}

/** Of several spaces with that name, or without a name, the one that was used last. */
export async function findRecord(
  ego: ChromiumHost | undefined,
  records: Records,
  wanted: string | undefined,
): Promise<SpaceRecord | undefined> {
  if (ego && !hubOf(ego)?.ready.history)
    throw failure("no record is kept, since the keeper was started with --no-history");
  const { all } = records;
  const found = all.find(({ name }) => (wanted ?? name) === name) ?? all.find(({ space }) => String(space) === wanted);
  if (found) return records.read(found.space);
  if (wanted === undefined || pickSpace(await spacesOf(ego), wanted)) return undefined;
  const known = [...new Set(all.map(({ name }) => quote(name)))].join(", ") || "none";
  throw failure(`task space not found: ${printable(wanted)}. Those with a record are: ${known}`);
}

function linesOf(step: Step, tab: string | undefined): string[] {
  const head = [
    tab,
    headlineOf(step),
    step.error === null && kindOf(step) === "failure" && "(failed)",
    step.label && `— ${step.label}`,
  ]
    .filter(Boolean)
    .join(" ");
  const details = [...effectsOf(step), ...(step.error === null ? [] : [`error: ${step.error.split("\n")[0]}`])];
  return [`${step.number} ${clockOf(step)} ${head}`, ...details.map((detail) => `  ${detail}`)].map((line) =>
    printable(line),
  );
}

export async function log({ operands: [wanted], browser, modes }: Options): Promise<string> {
  const ego = await joinKeeper(browser, "inspect");
  const record = await findRecord(ego, await recordsOf(ego, browser), wanted);
  const steps = record?.steps ?? [];
  if (modes.json)
    return toJson(
      steps.map(({ number, at, call, page, url, target, value, label, caused, error, hasPicture }) => ({
        number, time: new Date(at).toISOString(), call, page, url, target, value, label,
        caused: caused.map(({ told }) => told), error, hasPicture,
      })), // prettier-ignore
    );
  if (!record) return "Nothing has been recorded.";
  const tabs = tabNamesOf(steps);
  const head = `${quote(record.name)}${record.dropped > 0 ? ` (the first ${record.dropped} steps are no longer kept)` : ""}`;
  return [head, ...steps.flatMap((step) => linesOf(step, tabs.get(step.tab)))].join("\n");
}

async function picturesOf(records: Records, { space, steps }: SpaceRecord): Promise<Map<number, string>> {
  const read = async ({ number }: Step) => [number, (await records.picture(space, number)) ?? ""] as const;
  return new Map(await Promise.all(steps.filter(({ hasPicture }) => hasPicture).map(read)));
}

/** Only the sites that the task was on: a space may share its cookies with others. */
async function saveLogin(ego: ChromiumHost | undefined, { space, steps }: SpaceRecord, path: string): Promise<boolean> {
  if (!ego || !(await spacesOf(ego)).some(({ id, ownership }) => id === space && ownership === "agent")) return false;
  const task = await helpersFor(ego).taskSpace(space);
  const { cookies, origins } = await task.storageState({ indexedDB: true });
  const urls = [
    ...origins.map(({ origin }) => origin),
    ...steps.flatMap(({ url, caused }) => [url, ...caused.flatMap(({ fact }) => ("url" in fact ? fact.url : []))]),
  ];
  const hosts = urls.filter((url) => URL.canParse(url)).map((url) => `.${new URL(url).hostname}`);
  const own = cookies.filter(({ domain }) => hosts.some((host) => host.endsWith(`.${domain.replace(/^\./, "")}`)));
  writePrivately(path, JSON.stringify({ cookies: own, origins }, null, 2));
  return true;
}

export async function exportRecord({ operands: [wanted = "", file = ""], browser }: Options): Promise<string> {
  const kind = /\.(html?|(?:spec|test)\.[cm]?[jt]s|m?js)$/i.exec(file)?.[1]?.toLowerCase();
  if (!kind)
    throw new UsageError(
      "the file's name must end in .html for a report, .spec.ts for a Playwright test, or .js for a script",
    );
  const ego = await joinKeeper(browser, "inspect");
  const records = await recordsOf(ego, browser);
  const record = await findRecord(ego, records, wanted);
  if (!record) throw failure(`nothing has been recorded in ${quote(wanted)}`);
  const save = (content: string) => {
    try {
      fs.writeFileSync(makeParent(file), content);
    } catch (error) {
      throw failure(`cannot write ${file}: ${(error as Error).message}`);
    }
  };
  if (kind.startsWith("htm")) {
    save(exportReport(record, await picturesOf(records, record)));
    return `Wrote ${file}.`;
  }
  const loginPath = process.getBuiltinModule("node:path").resolve(`${file.slice(0, -kind.length)}login.json`);
  const dialect = /^(spec|test)/.test(kind) ? "playwright" : "script";
  const test = exportTest(record, { dialect, isTypeScript: kind.endsWith("ts"), loginPath });
  if (!test) throw failure(`the record of ${quote(record.name)} has no step that a test could repeat`);
  save(test.code);
  for (const gap of test.gaps) notify(printable(gap));
  const notes = test.variables.length > 0 ? [`It reads ${test.variables.join(", ")} from the environment.`] : [];
  if (test.needsLogin)
    notes.push(
      (await saveLogin(ego ?? (await joinKeeper(browser)), record, loginPath))
        ? `The login is in ${loginPath}. Keep that file private.`
        : `It needs a login in ${loginPath}. The space is closed or yours, so save one with task.storageState({ path }).`,
    );
  else if (test.variables.length === 0)
    notes.push(
      "It starts signed out. If the task relied on an earlier login, save that with task.storageState({ path }), and name the file in STORAGE_STATE.",
    );
  return [`Wrote ${file}.`, ...notes].join("\n");
}
