// A secret as a script holds it: a name, for which the keeper types the value.
import type { Operation } from "../cdp/operation.js";
import { expectSecretName, secretsPath } from "../config/secrets-file.js";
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

/** So that a HAR can leave them out, whatever the site calls them. */
export function notePasswords(page: Page, passwords: string[]): void {
  if (passwords.length > 0) page.browser.hub?.tell("notePasswords", { target: page.targetId, passwords });
}

/** Without what any password field has held. */
export async function withoutPasswords(page: Page, json: string, operation: Operation): Promise<string> {
  // A page that cannot answer has had its passwords noted by the last action.
  const typed = page.dialog
    ? []
    : page.frames.top.world(operation).then((world) => world.call(operation, "typedPasswords"));
  notePasswords(page, await Promise.resolve(typed).catch(() => []));
  return page.browser.needHub("a HAR").ask("hidePasswords", { target: page.targetId, json }, operation);
}
