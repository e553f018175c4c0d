// What `npm start` runs: an agent's task on the example site. Each round is a command of its own.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { openSite } from "./site.mjs";

const COMMAND = fileURLToPath(new URL("../dist/ego-native", import.meta.url));
const KEEPER = ["--keeper", `example-${process.pid}`];
const bold = (text) => (process.stdout.isTTY && !process.env.NO_COLOR ? `\x1b[1m${text}\x1b[22m` : text);
const command = async (...args) => (await promisify(execFile)(COMMAND, [...args, ...KEEPER])).stdout;

/** Shows a command as a shell would take it, and what it prints. */
async function step(title, ...args) {
  const output = await command(...args);
  const typed = args.map((arg) => (/^[\w@:/.-]+$/.test(arg) ? arg : `'${arg}'`)).join(" ");
  console.log(`${bold(title)}\n  $ ego-native ${typed}\n${output.trimEnd().replace(/^/gm, "  ")}\n`);
  return output;
}

/** As in Docker, a user may lack the right to make a sandbox. This browser sees only the example's own site. */
async function startBrowser() {
  await command("-e", "0").catch((error) => {
    if (!error.stderr?.includes("--browser-arg=--no-sandbox")) throw error;
    console.log("Chromium cannot make its sandbox here, so it visits the local example site without one.\n");
    return command("--browser-arg=--no-sandbox", "-e", "0");
  });
}

async function doTask(origin) {
  const form = await step("1. Open a page. Every step ends with a look", "open", origin);
  const refOf = (name) => new RegExp(`${name} (@\\d+)`).exec(form)[1];
  await step("2. Fill in a field by its ref. The look shows only what is new", "fill", refOf("textbox Name"), "Ada");
  await step(
    "3. Do several steps in one script",
    "--look",
    "-e",
    `await page.selectOption("${refOf("combobox Tea")}", "Sencha"); await page.click("${refOf("button Order")}")`,
  );
  await step("4. A look also tells what went wrong", "open", `${origin}/broken`);
  await step(
    "5. Hand a sign-in to the user. A script that goes on regardless prints only the guidance",
    "-e",
    `await page.goto("${origin}/orders"); await taskSpaces.handOff(); await page.title().catch(console.log)`,
  );
  console.log(
    "A person would now open the URL that `ego-native view` prints, and sign in. A script stands in for them.\n",
  );
  await command("-e", 'await taskSpaces.takeOver(); await page.click("button"); await page.waitForSelector("table")');
  await step("6. Go on, signed in", "look");
}

const site = await openSite();
try {
  await startBrowser();
  await doTask(site.origin);
} catch (error) {
  console.error(error.stderr?.trimEnd() || error);
  process.exitCode = 1;
} finally {
  await command("forget");
  site.close();
}
