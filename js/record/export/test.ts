// Writes a record as a test for `@playwright/test`, or as a script of ours.
import { keyNamed } from "../../engine/input/layout.js";
import type { Record as SpaceRecord, Step } from "../../host/protocol.js";
import type { Move } from "../replay.js";
import { escapeForPattern } from "../volatile.js";
import { headlineOf, isBad, kindOf } from "../words.js";
import { comment, literal, locatorCode, pattern } from "./code.js";
import { expectationsOf, factsOf, type Planned, planOf } from "./plan.js";

export interface ExportedTest {
  code: string;
  /** Of the environment, which hold its passwords. */
  variables: string[];
  needsLogin: boolean;
  /** The steps that cannot be repeated, in words. */
  gaps: string[];
}

export interface TestOptions {
  dialect: "playwright" | "script";
  isTypeScript: boolean;
  /** Where a saved login would be. */
  loginPath: string;
}

const STAND_IN = /(\[(?:password \d+|secret [\w.-]+|hidden)\])/;
/** A record is a file, and a call's name in it becomes code. */
const CALL = /^((keyboard|mouse)\.)?[a-z][A-Za-z]*$/;

/** `«…»` is for TypeScript alone. */
const HELPERS = {
  env: `function env(name«: string»)«: string» {
  const value = process.env[name];
  if (value === undefined) throw new Error(\`Set the environment variable \${name}\`);
  return value;
}`,
  answerTo: `function answerTo(page«: Page», method«: string», path«: string | RegExp») {
  return page.waitForResponse((response) => {
    const { pathname } = new URL(response.url());
    return response.request().method() === method && (typeof path === "string" ? pathname === path : path.test(pathname));
  });
}`,
  slideTo: `async function slideTo(slider«: Locator», value«: string») {
  const distance = async () => Number(value) - Number((await slider.getAttribute("aria-valuenow")) ?? (await slider.inputValue()));
  for (let left = 1000; left > 0 && (await distance()) !== 0; left--)
    await slider.press((await distance()) > 0 ? "ArrowUp" : "ArrowDown");
  expect(await distance()).toBe(0);
}`,
};

/** We take a key's name in any case and under other names, and Meta edits on every system. Playwright does neither. */
function chordForPlaywright(chord: string): string {
  const keys = chord
    .split(/(?<=[^+])\+/)
    .map((name) => (name.length === 1 || name === "ControlOrMeta" ? name : (keyNamed(name) ?? name)));
  const names = keys.map((key) =>
    typeof key === "string" ? key : key.key.length === 1 || key.location === 3 ? key.code : key.key,
  );
  const edits = names.length > 1 && /^(Key)?[acvxyz]$/i.test(names.at(-1) ?? "");
  return names.map((name) => (edits && name === "Meta" ? "ControlOrMeta" : name)).join("+");
}

class Writer {
  readonly lines: string[] = [];
  readonly helpers = new Set<keyof typeof HELPERS>();
  readonly variables = new Set<string>();
  readonly gaps: string[] = [];
  needsLogin = false;
  site: string | undefined;
  readonly #options: TestOptions;
  /** The name in the code of each tab. */
  readonly #pages = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  readonly #typed: string[] = [];

  constructor(options: TestOptions) {
    this.#options = options;
  }

  get #isOurs(): boolean {
    return this.#options.dialect === "script";
  }

  #newName(stem: string): string {
    const count = (this.#counts.get(stem) ?? 0) + 1;
    this.#counts.set(stem, count);
    return count === 1 ? stem : `${stem}${count}`;
  }

  #variable(standIn: string): string {
    const [kind = "", detail = ""] = standIn.slice(1, -1).split(" ");
    const ofPassword = detail === "1" ? "PASSWORD" : `PASSWORD_${detail}`;
    const name =
      kind === "hidden"
        ? this.#newName("TOKEN")
        : kind === "secret"
          ? detail.replace(/\W/g, "_").toUpperCase()
          : ofPassword;
    this.variables.add(name);
    this.helpers.add("env");
    return `env(${literal(name)})`;
  }

  #text(value: string): string {
    const secret = /^\[secret ([\w.-]+)\]$/.exec(value)?.[1];
    if (secret && this.#isOurs) return `secret(${literal(secret)})`;
    const parts = value
      .split(STAND_IN)
      .map((part, at) => (at % 2 === 1 ? this.#variable(part) : part && literal(part)));
    return parts.filter(Boolean).join(" + ") || '""';
  }

  #address(url: string): string {
    const origin = /^https?:\/\/[^/?#@]+(?=[/?#]|$)/.exec(url)?.[0];
    this.site ??= origin;
    return origin && origin === this.site ? `SITE + ${this.#text(url.slice(origin.length) || "/")}` : this.#text(url);
  }

  /** A tab that the test has not seen open is opened where the agent had it. */
  #pageOf({ tab, url, call }: Step): string {
    const known = this.#pages.get(tab);
    if (known) return known;
    const page = this.#newName("page");
    this.#pages.set(tab, page);
    if (page !== "page") this.lines.push(`const ${page} = await ${this.#isOurs ? "newPage" : "context.newPage"}();`);
    if (call !== "goto" && call !== "giveBack" && url !== "about:blank")
      this.lines.push(`await ${page}.goto(${this.#address(url)});`);
    return page;
  }

  #files(files: (string | { name: string; mimeType?: string; base64?: string })[]): string {
    const one = (file: (typeof files)[number]) => {
      if (typeof file === "string" || file.base64 === undefined)
        return literal(typeof file === "string" ? file : file.name);
      const { name, mimeType = "application/octet-stream", base64 } = file;
      return `{ name: ${literal(name)}, mimeType: ${literal(mimeType)}, buffer: Buffer.from(${literal(base64)}, "base64") }`;
    };
    return `[${files.map(one).join(", ")}]`;
  }

  #locator(page: string, finders: NonNullable<Move["on"]>): string {
    const { code, checks } = locatorCode(page, finders);
    this.lines.push(...checks);
    return code;
  }

  /** Without `await`. */
  #calls(page: string, { call, on, to, args = [], takesValue }: Move, step: Step): string[] {
    if (!CALL.test(call)) throw new Error(`the record is damaged in step ${step.number}`);
    const subject = on ? this.#locator(page, on) : page;
    const isKey = /(^|\.)(press|down|up)$/.test(call) && !this.#isOurs;
    const text = isKey ? chordForPlaywright(step.value ?? "") : (step.value ?? "");
    const value = takesValue ? [call === "goto" ? this.#address(text) : this.#text(text)] : [];
    const given = /^set(Input)?Files$/.test(call) ? [this.#files(args[0] as string[])] : args.map(literal);
    const all = [...(to ? [this.#locator(page, to)] : []), ...value, ...given].join(", ");
    if (call === "slideTo") return this.helpers.add(call) && [`slideTo(${subject}, ${all})`];
    if (this.#isOurs || !/^(mouse\.drag|keyboard\.paste)$/.test(call)) return [`${subject}.${call}(${all})`];
    if (call === "keyboard.paste") return [`${page}.keyboard.insertText(${all})`];
    const [first, ...rest] = (args[0] as { x: number; y: number }[]).map(
      ({ x, y }) => `${page}.mouse.move(${literal(x)}, ${literal(y)}, { steps: 5 })`,
    );
    return [first as string, `${page}.mouse.down()`, ...rest, `${page}.mouse.up()`];
  }

  #signIn(page: string, { url }: Step): void {
    this.needsLogin = true;
    this.lines.push(
      comment("A person had control here. Their login stands in for what they did."),
      `await ${this.#isOurs ? "task.loadStorageState" : "context.setStorageState"}(LOGIN);`,
      `await ${page}.goto(${this.#address(url)});`,
    );
  }

  #answerDialogs(page: string, dialogs: Step[]): void {
    const answers = dialogs.map(({ call, value }) =>
      call === "acceptDialog" ? `dialog.accept(${value === null ? "" : this.#text(value)})` : "dialog.dismiss()",
    );
    const listen = ([answer, ...later]: string[]): string =>
      `${page}.once("dialog", (dialog) => ${later.length > 0 ? `{ ${listen(later)}; return ${answer}; }` : answer})`;
    if (answers.length > 0) this.lines.push(`${listen(answers)};`);
  }

  add(planned: Planned): void {
    const { step, replay, dialogs, chooser } = planned;
    if (this.lines.length > 0 && this.lines.at(-1)?.includes("expect")) this.lines.push("");
    const page = this.#pageOf(step);
    if (!replay) return this.#signIn(page, step);
    if (step.label) this.lines.push(comment(step.label));
    if (replay.obstacle) {
      const gap = `step ${step.number} (${headlineOf(step)}) cannot be repeated: ${replay.obstacle}`;
      this.gaps.push(gap);
      return void this.lines.push(`throw new Error(${literal(`Write this by hand: ${gap}`)});`);
    }
    const failure = kindOf(step) === "failure" && step.caused.find(isBad);
    if (failure)
      this.gaps.push(
        `step ${step.number} (${headlineOf(step)}) had failed, and is repeated as it was: ${failure.told}`,
      );
    if (replay.takesValue && step.value && step.call !== "goto") this.#typed.push(step.value);
    const { writes, address, texts } = expectationsOf(planned, this.#typed);
    const after: string[] = [];
    const awaitFirst = (stem: string, waiting: string) => {
      const name = this.#newName(stem);
      this.lines.push(`const ${name} = ${waiting};`);
      return `(await ${name})`;
    };

    for (const on of this.#isOurs ? [] : (replay.hovers ?? []))
      this.lines.push(`await ${this.#locator(page, on)}.hover();`);
    this.#answerDialogs(page, dialogs);
    if (chooser) {
      const files = this.#files((chooser.replay as unknown as Move).args?.[0] as string[]);
      after.push(`await ${awaitFirst("choosing", `${page}.waitForEvent("filechooser")`)}.setFiles(${files});`);
    }
    for (const { method, path, status } of writes) {
      this.helpers.add("answerTo");
      const where = typeof path === "string" ? literal(path) : pattern(path.source);
      after.push(
        `expect(${awaitFirst("answer", `answerTo(${page}, ${literal(method)}, ${where})`)}.status()).toBe(${literal(status)});`,
      );
    }
    const [download] = factsOf(planned, "download");
    if (download)
      after.push(
        `expect(await ${awaitFirst("downloading", `${page}.waitForEvent("download")`)}.failure()).toBeNull();`,
      );
    const [popup] = download ? [] : factsOf(planned, "popup");
    if (popup) {
      this.#pages.set(popup.tab, this.#newName("popup"));
      after.push(
        `const ${this.#pages.get(popup.tab)} = ${awaitFirst("opening", `${page}.waitForEvent("popup")`).slice(1, -1)};`,
      );
    }
    const moves = (!this.#isOurs && replay.byHand) || [replay];
    for (const move of moves) {
      // Playwright's `goto` fails on the address of a file.
      const ending = download && move.call === "goto" ? ".catch(() => {})" : "";
      this.lines.push(...this.#calls(page, move, step).map((call) => `await ${call}${ending};`));
    }
    if (address) after.push(`await expect(${page}).toHaveURL(${pattern(address)});`);
    for (const { parts, isFromStart } of texts) {
      const source = parts.map((part) => escapeForPattern(part).replaceAll(" ", "\\s+")).join("[^]*");
      const words =
        parts.length > 1 || isFromStart
          ? pattern(isFromStart ? `^\\s*${source}` : source)
          : `${literal(parts[0])}, { exact: false }`;
      after.push(`await expect(${page}.getByText(${words}).filter({ visible: true }).first()).toBeVisible();`);
    }
    this.lines.push(...after);
  }
}

function indented(lines: string[]): string {
  return lines.map((line) => line && `  ${line}`).join("\n");
}

/** Undefined if it has no step that a test could repeat. */
export function exportTest(record: SpaceRecord, options: TestOptions): ExportedTest | undefined {
  const writer = new Writer(options);
  const plan = planOf(record.steps);
  if (plan.length === 0) return undefined;
  for (const planned of plan) writer.add(planned);
  const { lines, helpers, variables, needsLogin, site, gaps } = writer;
  if (record.dropped > 0) gaps.unshift(`the first ${record.dropped} steps are no longer in the record`);
  const constants = [
    ...(site ? [`const SITE = process.env.SITE_URL ?? ${literal(site)};`] : []),
    ...(needsLogin ? [`const LOGIN = process.env.STORAGE_STATE ?? ${literal(options.loginPath)};`] : []),
  ];
  const functions = [...helpers].map((name) => HELPERS[name].replace(/«(.*?)»/g, options.isTypeScript ? "$1" : ""));
  const types = options.isTypeScript
    ? [helpers.has("slideTo") && "type Locator", helpers.has("answerTo") && "type Page"]
    : [];
  const fixtures = lines.some((line) => line.includes("await context.")) ? "context, page" : "page";
  const parts =
    options.dialect === "playwright"
      ? [
          `import { ${["expect", ...types, "test"].filter(Boolean).join(", ")} } from "@playwright/test";`,
          constants.join("\n"),
          ...functions,
          needsLogin ? "" : "test.use({ storageState: process.env.STORAGE_STATE });",
          `test(${literal(record.name)}, async ({ ${fixtures} }) => {\n${indented([`test.setTimeout(${30_000 + 2000 * plan.length});`, ...lines])}\n});`,
        ]
      : [
          comment(`Repeats ${literal(record.name)} in a fresh space. Run it with: ego-native FILE`),
          constants.join("\n"),
          ...functions,
          [
            `const task = await taskSpace(${literal(`${record.name}, repeated at `)} + Date.now(), { isolated: true });`,
            ...(needsLogin
              ? []
              : ["if (process.env.STORAGE_STATE) await task.loadStorageState(process.env.STORAGE_STATE);"]),
            "async function newPage() {\n  const opened = await task.newPage();\n  opened.setDefaultTimeout(10_000);\n  return opened;\n}",
            "const page = await newPage();",
          ].join("\n"),
          lines.join("\n"),
          `await task.close();\nconsole.log(${literal(`Repeated ${plan.length} steps.`)});`,
        ];
  return { code: `${parts.filter(Boolean).join("\n\n")}\n`, variables: [...variables], needsLogin, gaps };
}
