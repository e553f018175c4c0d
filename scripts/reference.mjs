// @ts-check
// Writes the reference at the end of docs/sdk.md, from the table of methods.
import { readFileSync, writeFileSync } from "node:fs";
import { helperContext } from "ego-native/sdk";

const MARK = "<!-- `npm run reference` writes what follows. -->";
const path = new URL("../docs/sdk.md", import.meta.url);
const [written] = readFileSync(path, "utf8").split(MARK);
const { help } = helperContext();
writeFileSync(path, `${written}${MARK}\n\n${help()}\n\n${help("legacy")}\n`);
