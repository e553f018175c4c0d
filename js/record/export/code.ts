// Writes values and locators as code. Whatever a page or an agent has said stays a string there.
import { printable } from "../../printable.js";
import type { Finder, Words } from "../replay.js";

const METHODS = {
  label: "getByLabel", placeholder: "getByPlaceholder", text: "getByText", title: "getByTitle", altText: "getByAltText",
}; // prettier-ignore

export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return printable(JSON.stringify(value) ?? "undefined");
  const members = Object.entries(value).map(
    ([name, member]) => `${/^[a-z]\w*$/i.test(name) ? name : `[${literal(name)}]`}: ${literal(member)}`,
  );
  return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
}

/** `RegExp` itself escapes slashes and line ends. */
export function pattern(source: string): string {
  return printable(String(new RegExp(source)));
}

export function comment(text: string): string {
  return `// ${printable(text)}`;
}

function wordsAndOptions(words: Words): string {
  return typeof words === "string" ? `${literal(words)}, { exact: true }` : pattern(words.source);
}

/** `checks` are the statements that must hold for the locator to mean what it meant. */
export function locatorCode(page: string, finders: Finder[]): { code: string; checks: string[] } {
  const checks: string[] = [];
  let [code, root] = [page, page];
  for (const finder of finders) {
    if (finder.by === "role") {
      const { role, name } = finder;
      const options =
        typeof name === "string"
          ? `, { name: ${literal(name)}, exact: true }`
          : name
            ? `, { name: ${pattern(name.source)} }`
            : "";
      code += `.getByRole(${literal(role)}${options})`;
    } else if (finder.by === "css") code += `.locator(${literal(finder.css)})`;
    else if (finder.by === "testId")
      code += `.getByTestId(${typeof finder.text === "string" ? literal(finder.text) : pattern(finder.text.source)})`;
    else if (finder.by === "holding") code += `.filter({ has: ${root}.getByText(${wordsAndOptions(finder.text)}) })`;
    else if (finder.by === "up") code += `.locator(${literal(`xpath=ancestor::*[${finder.levels}]`)})`;
    else if (finder.by === "visible") code += ".filter({ visible: true })";
    else if (finder.by === "frame") root = code += ".contentFrame()";
    else if (finder.by === "nth") {
      checks.push(`await expect(${code}).toHaveCount(${literal(finder.of)});`);
      code += `.nth(${literal(finder.index)})`;
    } else code += `.${METHODS[finder.by]}(${wordsAndOptions(finder.text)})`;
  }
  return { code, checks };
}
