// What a site repeats of a secret or a password, on a later page.
import { afterAll, beforeAll, expect, it } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { openSite } from "../support/site.js";

const keeper = useKeeper();
const env = { XDG_CONFIG_HOME: folderWith() };
const run = (...args) => keeper.command(args, { env });
let site;

beforeAll(async () => {
  site = await openSite();
  for (const [name, input] of Object.entries({ DB: "Zq8vLm2xKp", CARD: "5555 5555 5555 4444" }))
    await keeper.command(["secret", "set", name, "--origin", site.origin], { env, input });
});
afterAll(() => site.close());

it("never types a mask over the real value, and replaces a passage beside it", async () => {
  await run("open", site.add("<textarea aria-label=Config>db=app:Zq8vLm2xKp@db debug=0</textarea>"));
  const refilled = await run(
    "-e",
    'await page.fill("textarea", (await page.inputValue("textarea")).replace("=0", "=1"))',
  );
  expect(refilled.stderr).toContain("holds the mask [secret DB]");
  await run("replace", "Config", "debug=0", "debug=1");
  const reversed = await run(
    "-e",
    'console.log(await page.evaluate(() => [...document.querySelector("textarea").value].reverse().join("")))',
  );
  expect([...reversed.stdout.trim()].toReversed().join("")).toBe("db=app:Zq8vLm2xKp@db debug=1");
  expect((await run("fill", "Config", "a[hidden] {}")).code).toBe(0);
});

it("masks a card without its spaces, covers it in a screenshot, and prints no PDF of it", async () => {
  const pictureOf = async (digits) => {
    const url = site.add(`<p style="width:300px">${digits}</p>`);
    const script = `await page.goto("${url}"); console.log(await page.innerText("p"), require("crypto").hash("md5", require("fs").readFileSync(await page.screenshot())))`;
    return (await run("-e", script)).stdout;
  };
  expect(await pictureOf("5555-5555-5555-4444")).toBe(await pictureOf("5555555555554444"));
  expect((await run("-e", "await page.pdf()")).stderr).toContain("shows a stored secret");
});

it("hides what was typed in the lists of spaces and tabs, and in get", async () => {
  site.add(
    "<input aria-label=Echo><script>document.querySelector('input').value = document.title = location.search</script>",
    "/done",
  );
  const form = site.add(
    "<form action=/done><input name=k aria-label=Nummer><input type=password name=p aria-label=Kennwort><button>Go</button></form>",
  );
  const printed = [
    await run("do", `open ${form}; fill Nummer 4242424242424242; fill Kennwort Typed1Secret; click Go; get Echo; tab`),
    await run("spaces"),
    await run("log"),
  ];
  for (const { stdout } of printed) expect(stdout).toMatch(/^(?![^]*(4242|Typed1))[^]*\[hidden\]/);
});
