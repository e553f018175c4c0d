// @ts-check
// Writes the references at the ends of docs/sdk.md and docs/steps.md, from the tables of methods and of steps.
import { readFileSync, writeFileSync } from "node:fs";
import { helperContext } from "ego-native/sdk";

const MARK = "<!-- `npm run reference` writes what follows. -->";
const { help } = helperContext();

for (const [name, reference] of Object.entries({ sdk: `${help()}\n\n${help("legacy")}`, steps: help("steps") })) {
  const path = new URL(`../docs/${name}.md`, import.meta.url);
  const [written] = readFileSync(path, "utf8").split(MARK);
  writeFileSync(path, `${written}${MARK}\n\n${reference}\n`);
}
