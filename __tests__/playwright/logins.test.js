// A storage state signs in on either side, whichever has saved it.
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BROWSER, describeInBrowser } from "../support/browser.js";
import { useSdk, watchNotices } from "../support/sdk.js";

const SIGN_IN = `new Promise((done) => {
  document.cookie = "sid=1";
  localStorage.user = "ada";
  sessionStorage.tab = "1";
  const opening = indexedDB.open("auth", 3);
  opening.onupgradeneeded = () => {
    const users = opening.result.createObjectStore("users", { keyPath: "id" });
    users.createIndex("names", ["first", "last"], { unique: true });
    users.put({ id: 1, first: "a", last: "b", none: null });
    opening.result.createObjectStore("keys").put({ at: new Date(5), bytes: new Uint8Array([1, 2]), big: 2n, gone: undefined }, [1, "k"]);
  };
  opening.onsuccess = () => done(opening.result.close());
})`;
const READ = `new Promise((done) => (indexedDB.open("auth").onsuccess = ({ target: { result: database } }) => {
  const reading = database.transaction(["users", "keys"]);
  const [user, key] = [reading.objectStore("users").index("names").get(["a", "b"]), reading.objectStore("keys").get([1, "k"])];
  reading.oncomplete = () => done([document.cookie, localStorage.user, database.version, user.result, key.result.at.getTime(), [...key.result.bytes], String(key.result.big)]);
}))`;
const SIGNED_IN = ["sid=1", "ada", 3, { id: 1, first: "a", last: "b", none: null }, 5, [1, 2], "2"];

describeInBrowser("saved logins", () => {
  const { server } = useSdk();
  let playwright, url;
  let spaces = 0;
  beforeAll(async () => {
    url = server.add("");
    playwright = await chromium.launch({ executablePath: BROWSER });
  });
  afterAll(() => playwright.close());

  async function openHere(options = { isolated: true }) {
    const task = await taskSpace(`logins ${spaces++}`, options);
    await page.goto(url);
    return task;
  }

  test("a state of ours signs Playwright in, and this browser too", async () => {
    const task = await openHere();
    await page.evaluate(SIGN_IN);
    const storageState = await task.storageState({ indexedDB: true, sessionStorage: true });
    const theirs = await playwright.newPage({ storageState });
    await theirs.goto(url);
    expect(await theirs.evaluate(READ)).toEqual(SIGNED_IN);
    await openHere({ storageState });
    expect([await page.evaluate(READ), await page.evaluate("sessionStorage.tab")]).toEqual([SIGNED_IN, "1"]);
  });

  test("a state of Playwright's signs us in", async () => {
    const theirs = await playwright.newPage();
    await theirs.goto(url);
    await theirs.evaluate(SIGN_IN);
    await openHere({ storageState: await theirs.context().storageState({ indexedDB: true }) });
    expect(await page.evaluate(READ)).toEqual(SIGNED_IN);
  });

  test("saving names the stores that it has left out", async () => {
    const notices = watchNotices();
    const task = await openHere();
    await page.evaluate(SIGN_IN);
    await task.storageState();
    expect(notices()).toMatch(/indexedDB: true[^]*sessionStorage: true/);
  });

  test("cookies load as exporters spell them, and one that cannot is named", async () => {
    const notices = watchNotices();
    const odd = [
      { sameSite: "None" },
      { sameSite: null },
      { sameSite: "unspecified", hostOnly: true },
      { expires: 0 },
      { expirationDate: 4e9 },
      { expires: "2090-01-01" },
    ];
    const cookies = odd.map((more, at) => ({ name: `c${at}`, value: "v", domain: "127.0.0.1", ...more }));
    expect(await (await openHere({ storageState: cookies })).cookies()).toHaveLength(odd.length);
    expect(notices()).toContain("the cookie c0");
    await expect(openHere({ storageState: [{ name: "__Host-a", value: "v", domain: ".a.test" }] })).rejects.toThrow(
      "__Host-a",
    );
  });
});
