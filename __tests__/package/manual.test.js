// The manual stays true: its examples run, its links lead somewhere, and it names what the package exports.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { helperContext } from "ego-native/sdk";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { ROOT, start } from "../support/process.js";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** What the JS example of each page prints. */
const PRINTS = {
  "README.md": /^Hello\n$/,
  "docs/host.md": /^2\n$/,
  "docs/reporter.md": /^\[1\] read the notes\n.*Read notes.md \(2 lines\)\nTwo lines.\n$/,
  "docs/runtime.md": /^hello\n$/,
  "docs/sdk.md": /textbox "Name" .* value="Ada"/,
  "docs/sink.md": /^held until the end {\n {2}"however": "it ends"\n}\nThis line comes last.\n$/,
};

describeInBrowser("examples", () => {
  const examples = PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```js\n([^]*?)^```/gm)].map(([, code]) => [page, code]),
  );

  test.each(examples)("of %s", async (page, code) => {
    expect(await start(["--input-type=module", "-e", code], { cwd: ROOT }).done).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(PRINTS[page] ?? "an entry in PRINTS"),
    });
  });
});

test("every link leads to a file", () => {
  const targets = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^)#]+)/g)].map(([, to]) => join(dirname(page), to)),
  );
  expect(targets.length).toBeGreaterThan(PAGES.length);
  expect(targets.filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
});

test.each(["", "/chromium", "/sdk", "/reporter", "/ego-lite-2"])(
  "ego-native%s exports nothing that the manual lacks",
  async (entry) => {
    const [manual, names] = [PAGES.map(read).join("\n"), Object.keys(await import(`ego-native${entry}`))];
    expect(names.filter((name) => !manual.includes(`${name}(`))).toEqual([]);
  },
);

test("the list of helpers is the one that help() prints", () => {
  expect(read("docs/sdk.md")).toContain(helperContext().help());
  expect(read("docs/sdk.md")).toContain(helperContext().help("legacy"));
  expect(read("docs/steps.md")).toContain(helperContext().help("steps"));
});
