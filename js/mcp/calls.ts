// What each tool does.
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { readFileSync, rmSync } from "node:fs";
import { stepsInText } from "../steps/parse.js";
import { isStepName, STEPS } from "../steps/table.js";
import type { Commands, Outcome } from "./commands.js";

type Arguments = Record<string, unknown>;
type Call = (commands: Commands, given: Arguments, signal: AbortSignal) => Promise<CallToolResult>;

/** What clients take: no side above this, and a result of 1 MB, in which the picture is base64. */
const LONGEST_SIDE = 2000;
const LARGEST_PICTURE = 720_000;
const JPEG_QUALITIES = [80, 50, 25, 5];

/** `tellsStatus` also of a success. */
function textOf({ stdout, stderr, status }: Outcome, tellsStatus = false): CallToolResult {
  const ending = (tellsStatus || status !== 0) && `[exit status ${status}]`;
  const parts = [stdout.trimEnd(), stderr && `[stderr]\n${stderr.trimEnd()}`, ending];
  return { content: [{ type: "text", text: parts.filter(Boolean).join("\n") }], isError: status !== 0 };
}

function expectText(name: string, value: unknown): string {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
  return value;
}

/** A script that gets the client's arguments as data. */
function withData(data: Arguments, body: string): string {
  return `const given = JSON.parse(${JSON.stringify(JSON.stringify(data))});\n${body}`;
}

/** `body` has the `tab` and the `subject` that the arguments name. */
function onSubject(commands: Commands, { page, selector, ...options }: Arguments, body: string): string {
  delete options.space;
  return withData(
    { space: commands.space, page, selector, options },
    `const tab = given.page == null ? page : (await taskSpace(given.space)).page(given.page);
const subject = given.selector == null ? tab : tab.locator(given.selector);
${body}`,
  );
}

async function screenshot(commands: Commands, given: Arguments, signal: AbortSignal): Promise<CallToolResult> {
  const { page, selector, fullPage, marks } = given;
  const take = async (body: string, more: Arguments = {}) => {
    const source = onSubject(commands, { page, selector, fullPage, marks, ...more }, body);
    const outcome = await commands.script(source, [], signal);
    if (outcome.status !== 0) return { outcome };
    // The user's own helpers may have printed before it.
    const path = outcome.stdout.trimEnd().split("\n").at(-1) ?? "";
    const picture = readFileSync(path);
    rmSync(path);
    return { outcome, picture };
  };
  const fits = (picture: Buffer) => picture.length <= LARGEST_PICTURE;
  let { outcome, picture } = await take("console.log(await subject.screenshot(given.options))");
  if (!picture) return textOf(outcome);
  const whole = { width: picture.readUInt32BE(16), height: picture.readUInt32BE(20) };
  const parts = Math.ceil(whole.height / LONGEST_SIDE);
  const part = Number(given.part ?? 1);
  if (!Number.isInteger(part) || part < 1 || part > parts) throw new RangeError(`part must be from 1 to ${parts}`);
  const top = (part - 1) * LONGEST_SIDE;
  const clip = {
    y: top,
    width: Math.min(whole.width, LONGEST_SIDE),
    height: Math.min(whole.height - top, LONGEST_SIDE),
  };
  const isCut = parts > 1 || whole.width > LONGEST_SIDE;
  const note = isCut
    ? `This is part ${part} of ${parts}: ${clip.width}×${clip.height} of ${whole.width}×${whole.height} pixels. Give part, or a selector, for another.`
    : fits(picture)
      ? ""
      : "The picture is compressed as a JPEG, since it was too large.";
  for (const quality of note ? JPEG_QUALITIES : []) {
    commands.keepNotices(outcome);
    ({ outcome, picture } = await take(
      `const { x, y } = given.selector == null ? { x: 0, y: 0 } : await subject.boundingBox();
const { sx, sy } = given.selector == null ? { sx: 0, sy: 0 } : await tab.info();
const { clip } = given.options;
console.log(await tab.screenshot({ ...given.options, clip: { ...clip, x: x + sx, y: y + sy + clip.y } }))`,
      { clip, type: "jpeg", quality, fullPage: selector != null || fullPage },
    ));
    if (!picture) return textOf(outcome);
    if (fits(picture)) break;
  }
  const image = {
    type: "image",
    mimeType: note ? "image/jpeg" : "image/png",
    data: picture.toString("base64"),
  } as const;
  return { content: [image, ...(note || outcome.stderr ? textOf({ ...outcome, stdout: note }).content : [])] };
}

async function handOff(commands: Commands, { reason }: Arguments, signal: AbortSignal): Promise<CallToolResult> {
  const data = { space: commands.space, reason: expectText("reason", reason) };
  // A client that asks again only wants the URL again.
  const source = `const held = (await taskSpaces.list()).find(({ name }) => name === given.space);
if (held?.ownership === "agent") await taskSpaces.handOff(held.id, { reason: given.reason, givesView: true });`;
  const handed = await commands.script(withData(data, source), [], signal);
  if (handed.status !== 0) return textOf(handed);
  commands.keepNotices(handed);
  const view = await commands.run(["view", "--", commands.space], signal);
  const stdout = `The user has control. Give them this address, and end your turn:\n${view.stdout}They press Give back when they are done.`;
  return textOf(view.status === 0 ? { ...view, stdout } : view);
}

/** Some clients send a list as its JSON text. No step and no value begins with a bracket. */
function listIn(given: unknown): unknown {
  return typeof given === "string" && given.trimStart().startsWith("[") ? JSON.parse(given) : given;
}

export const CALLS: Record<string, Call> = {
  async run(commands, { script, look, timeout }, signal) {
    const flags = look === false ? [] : ["--look"];
    return textOf(await commands.script(expectText("script", script), flags, signal, timeout ?? undefined), true);
  },
  async act(commands, given, signal) {
    const steps = listIn(given.steps);
    const isText = typeof steps === "string";
    const names = isText
      ? stepsInText(steps).map(({ name }) => name)
      : Array.isArray(steps)
        ? steps.map((step) => step?.[0])
        : [];
    if (names.some((name) => isStepName(name) && "isHandOff" in STEPS[name]))
      throw new Error("nothing was done: use the tool hand_off, and the user gives control back");
    return textOf(
      await commands.steps(isText ? ["do", "--", steps] : [`--steps=${JSON.stringify(steps ?? null)}`], signal),
    );
  },
  async look(commands, { find, all, urls, maxTokens }, signal) {
    const step = ["look", ...(find == null ? [] : [expectText("find", find)])];
    const flags = [all && "--all", urls && "--urls", maxTokens != null && `--max-tokens=${String(maxTokens)}`];
    return textOf(
      await commands.steps([`--steps=${JSON.stringify([step])}`, ...(flags.filter(Boolean) as string[])], signal),
    );
  },
  async routine(commands, { name, values, learn, resume }, signal) {
    if (name == null) return textOf(await commands.run(["routines"], signal));
    const operands = [
      expectText("name", name),
      ...[listIn(values) ?? []].flat().map((value) => expectText("each value", value)),
    ];
    if (learn) return textOf(await commands.run(["learn", "--", commands.space, ...operands], signal));
    return textOf(await commands.steps([...(resume ? ["--resume"] : []), "repeat", "--", ...operands], signal));
  },
  hand_off: handOff,
  async snapshot(commands, given, signal) {
    const source = onSubject(
      commands,
      { compact: true, maxTokens: 8000, ...given },
      "console.log(await subject.snapshot(given.options))",
    );
    return textOf(await commands.script(source, [], signal));
  },
  screenshot,
};
