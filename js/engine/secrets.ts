// A secret as a script holds it: a name, for which the keeper types the value.
import type { Operation } from "../cdp/operation.js";
import { expectSecretName, secretsPath } from "../config/secrets-file.js";
import type { Box } from "../injected/types.js";
import type { Page } from "./page.js";
import type { World } from "./world.js";

let fixedFile: string | undefined;

export class Secret {
  readonly name: string;

  constructor(name: string) {
    this.name = expectSecretName(name);
    Object.freeze(this);
  }

  toJSON(): string {
    return `[secret ${this.name}]`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toJSON();
  }

  /** Or a placeholder would be typed as if it were the password. */
  [Symbol.toPrimitive](): never {
    throw new TypeError(`a script never gets the value of ${this.name}. Pass secret("${this.name}") itself to fill()`);
  }
}

export function secret(name: string): Secret {
  return new Secret(name);
}

/** For a process that cannot tell where the config is. */
export function useSecretsFile(file: string): void {
  fixedFile = file;
}

/** Into the field of `world` that has the focus. */
export async function typeSecret(page: Page, world: World, { name }: Secret, operation: Operation): Promise<void> {
  const where = { target: page.targetId, frame: world.frame.id, file: fixedFile ?? secretsPath() };
  await page.browser.needHub("a secret").ask("typeSecret", { ...where, name }, operation);
}

/** Takes the name and the value of sensitive fields, so that they are left out whatever the site calls them. */
export function noteFields(page: Page, fields: [string, string][]): void {
  if (fields.length > 0) page.browser.hub?.tell("noteFields", { target: page.targetId, fields });
}

/** Without what any sensitive field has held. `isThorough` also hides what may be a match by chance. */
export async function withoutTyped<T>(page: Page, data: T, operation: Operation, isThorough = false): Promise<T> {
  const { hub } = page.browser;
  if (!hub) return data;
  // A page that cannot answer has had its fields noted by the last action.
  if (isThorough && !page.dialog) {
    const fields = page.frames.top.world(operation).then((world) => world.call(operation, "sensitiveFields"));
    noteFields(page, await fields.catch(() => []));
  }
  const asked = { target: page.targetId, json: JSON.stringify(data), isThorough };
  return JSON.parse(await hub.ask("hideTyped", asked, operation));
}

/** A text that was read may have a mask in the place of a secret, which would be saved over the real value. */
export async function expectNoMask(page: Page, text: string, operation: Operation): Promise<void> {
  const [mask] = /\[(secret [\w-]+|hidden)\]/.exec(text) ?? [];
  if (mask && (await page.browser.hub?.ask("holdsMask", { text }, operation)))
    throw new Error(
      `the text holds the mask ${mask} in the place of a real value, so it was not typed. The step replace changes one passage, and leaves the rest`,
    );
}

/** Where the top document's text shows a stored secret. The hub masks what a page answers, which gives those away. */
export async function boxesOfSecrets(page: Page, operation: Operation): Promise<Box[]> {
  const mayHaveSome = fixedFile !== undefined || process.getBuiltinModule("node:fs").existsSync(secretsPath());
  if (!mayHaveSome) return [];
  const texts = await page.read(operation, async (bounded) =>
    (await page.frames.top.world(bounded)).call(bounded, "placedTexts"),
  );
  return texts.flatMap(([text, box]) => (text.includes("[secret ") ? box : []));
}
