// Walks Playwright's own declarations. Each method is there or gives advice, and each option is heeded or gets a notice.
import { createRequire } from "node:module";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const TYPES = join(dirname(createRequire(import.meta.url).resolve("playwright-core")), "types/types.d.ts");
const declarations = ts.createSourceFile(TYPES, readFileSync(TYPES, "utf8"), ts.ScriptTarget.Latest, true);

/** The options that get a notice. A new one of Playwright's fails the test until it is heeded, or listed here. */
const NOT_HEEDED = [
  "signal", "scroll", "exposeFunctions", "filter", "runBeforeUnload", "includeShadow", "animations", "style",
]; // prettier-ignore

function optionsOf({ type }) {
  const named = declarations.statements.find(({ name }) => name?.text === type?.getText());
  const inherited =
    named?.heritageClauses?.flatMap(({ types }) => types.flatMap((one) => optionsOf({ type: one }))) ?? [];
  return [...inherited, ...((named ?? type)?.members ?? []).map(({ name }) => name.getText())];
}

function membersOf(kind) {
  const { members } = declarations.statements.find(({ name }) => name?.text === kind);
  return members.filter(({ name }) => name && ts.isIdentifier(name));
}

describeInBrowser("Playwright's declarations", () => {
  const { server, show } = useSdk();

  async function objects() {
    await show("<p>");
    const routed = new Promise((resolve) => page.route("**/mock", (route) => resolve(route)));
    const events = ["response", "download"].map((event) => page.waitForEvent(event));
    await page.evaluate((url) => void (fetch("/mock"), (location = url)), server.addFile("a", "a"));
    const [Route, Response, Download] = await Promise.all([routed, ...events]);
    return { Page: page, Locator: page.locator("p"), Route, Request: Route.request(), Response, Download };
  }

  test("every member is supported or advised against", async () => {
    const missing = Object.entries(await objects()).flatMap(([kind, object]) =>
      membersOf(kind)
        .filter(({ name }) => object[name.text] === undefined)
        .map(({ name }) => `${kind}.${name.text}`),
    );
    expect(missing).toEqual([]);
  });

  test("every option is heeded, or refused", async () => {
    const { Page, Locator, Route } = await objects();
    await Route.abort();
    await browser.openOrReuseTab(server.add("a second tab keeps the space when the first is closed"));
    page.setDefaultTimeout(0);
    const [unchecked, refused] = [[], new Set()];
    for (const [kind, object] of Object.entries({ Page, Locator, Route })) {
      for (const { name, parameters = [] } of membersOf(kind)) {
        const place = parameters.findIndex((one) => /^(options|response)$/.test(one.name.getText()));
        if (place < 0 || !Object.keys(object).includes(name.text) || name.text === "filter") continue;
        // The refusal names the first that is not heeded.
        for (const option of [...optionsOf(parameters[place]), "madeUp"]) {
          const args = [...Array(place).fill(null), { [option]: Symbol(), madeUp: true }];
          const call = Promise.resolve().then(() => object[name.text](...args));
          const message = await call.then(
            () => "",
            (error) => error.message,
          );
          const [, named] = /does not have the option (\w+)/.exec(message) ?? [];
          if (named) refused.add(named);
          else unchecked.push(`${kind}.${name.text}`);
        }
      }
    }
    expect({ unchecked, refused: [...refused].toSorted() }).toEqual({
      unchecked: [],
      refused: [...NOT_HEEDED, "madeUp"].toSorted(),
    });
  });
});
