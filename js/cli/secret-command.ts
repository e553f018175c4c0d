// `ego-native secret set`, `list` and `remove`.
import {
  expectSecretName,
  LONGEST_SECRET,
  originOf,
  readSecrets,
  secretOf,
  writeSecrets,
} from "../config/secrets-file.js";
import { toJson } from "../core.js";
import { decodeText } from "../text-file.js";
import { type Options, UsageError } from "./options.js";

const USAGE = "Usage: ego-native secret set NAME --origin URL [--totp] | secret list | secret remove NAME";

async function promptWithoutEcho(question: string): Promise<string> {
  const { createInterface } = process.getBuiltinModule("node:readline/promises");
  // With no output, nothing that is typed is shown.
  const terminal = createInterface({ input: process.stdin, terminal: true });
  terminal.once("SIGINT", () => process.exit(130));
  process.stderr.write(question);
  try {
    for await (const line of terminal) return line;
    return "";
  } finally {
    terminal.close();
    process.stderr.write("\n");
  }
}

async function readValue(name: string): Promise<string> {
  if (process.stdin.isTTY) return promptWithoutEcho(`The value of ${name} (not shown): `);
  let bytes = Buffer.alloc(0);
  for await (const piece of process.stdin) {
    bytes = Buffer.concat([bytes, piece as Buffer]);
    if (bytes.length > 4 * LONGEST_SECRET) break;
  }
  return decodeText(bytes).replace(/\n$/, "");
}

export async function secretCommand({ operands: [action, given], secret, modes }: Options): Promise<string> {
  const secrets = readSecrets();
  if (action === "list" && given === undefined) {
    const listed = [...secrets].map(([name, { origin, totp }]) => ({ name, origin, totp: Boolean(totp) }));
    const lines = listed.map(({ name, origin, totp }) => `${name}  ${origin}${totp ? "  one-time codes" : ""}`);
    return modes.json ? toJson(listed) : lines.join("\n") || "There are no secrets.";
  }
  if (given === undefined || (action !== "set" && action !== "remove")) throw new UsageError(USAGE);
  const name = expectSecretName(given);
  if (action === "remove") {
    if (!secrets.delete(name)) throw new UsageError(`there is no secret named ${name}`);
    writeSecrets(secrets);
    return `Removed ${name}.`;
  }
  if (secret.origin === undefined) throw new UsageError(`a secret needs the site that it is for. ${USAGE}`);
  const origin = originOf(secret.origin);
  const stored = secretOf(origin, await readValue(name), secret.totp);
  // The file may have changed while the person typed.
  writeSecrets(readSecrets().set(name, stored));
  return `Stored ${name} for ${origin}.`;
}
