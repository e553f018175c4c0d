// What `npm start` runs: an agent's task on the example site. Each round is a command of its own.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { openSite } from "./site.mjs";

const COMMAND = fileURLToPath(new URL("../dist/ego-native", import.meta.url));
const KEEPER = ["--keeper", `example-${process.pid}`];
const bold = (text) => (process.stdout.isTTY && !process.env.NO_COLOR ? `\x1b[1m${text}\x1b[22m` : text);
const command = async (...args) => (await promisify(execFile)(COMMAND, [...args, ...KEEPER])).stdout;

async function round(title, ...lines) {
  const output = await command("-e", lines.join("\n"));
  console.log(
    `${bold(title)}\n${lines.map((line) => `  > ${line}`).join("\n")}\n${output.trimEnd().replace(/^/gm, "  ")}\n`,
  );
  return output;
}

async function doTask(origin) {
  const form = await round(
    "1. Look at the page",
    `await page.goto("${origin}");`,
    "console.log(await page.snapshot({ compact: true }));",
  );
  const refOf = (name) => new RegExp(`${name} (@\\d+)`).exec(form)[1];
  await round(
    "2. Fill in the form by its refs, and see what changed",
    `await page.fill("${refOf("textbox Name")}", "Ada");`,
    `await page.selectOption("${refOf("combobox Tea")}", "Sencha");`,
    "console.log(await page.snapshot({ compact: true, changes: true }));",
  );
  await round("3. Order", `await page.click("${refOf("button Order")}");`, "console.log(await page.markdown());");
  await round(
    "4. Find out why a page is broken",
    `await page.goto("${origin}/broken", { waitUntil: "networkidle" });`,
    "console.log(await page.problems());",
  );
  await round(
    "5. Hand a sign-in to the user. A script that goes on regardless prints only the guidance",
    `await page.goto("${origin}/orders");`,
    "await taskSpaces.handOff();",
    'await page.title().catch(() => console.log("This line is dropped."));',
  );
  console.log(
    "A person would now open the URL that `ego-native view` prints, and sign in. A script stands in for them.\n",
  );
  await command("-e", 'await taskSpaces.takeOver(); await page.click("button"); await page.waitForSelector("table")');
  await round("6. Go on, signed in", "console.log(await page.snapshot({ compact: true }));");
}

const site = await openSite();
try {
  const hasBrowser = await command("-e", "0").then(() => true, () => false); // prettier-ignore
  // The tour says why no browser has started, and replays a recording.
  await (hasBrowser ? doTask(site.origin) : import("./tour.mjs"));
} finally {
  await command("stop");
  site.close();
}
