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

  test("a state holds every store, unless one is left out, and fails for a value that it cannot hold", async () => {
    const task = await openHere();
    await page.evaluate(SIGN_IN);
    const stores = async (options) => Object.keys((await task.storageState(options)).origins[0]).join();
    expect(await stores()).toBe("origin,localStorage,indexedDB,sessionStorage");
    await page.evaluate(`new Promise((done) => Object.assign(indexedDB.open("files"), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore("all").put(new Blob(["a"]), 1), onsuccess: () => done() }))`);
    await expect(stores()).rejects.toThrow(/Blob.*indexedDB: false/);
    expect(await stores({ indexedDB: false, sessionStorage: false })).toBe("origin,localStorage");
  });

  test("loading a state takes no page and no cookie away", async () => {
    const task = await openHere();
    await page.evaluate("document.cookie = 'sid=live'; window.draft = 'kept'");
    const session = (origin) => [{ origin, localStorage: [], sessionStorage: [{ name: "tab", value: "2" }] }];
    await task.loadStorageState({
      cookies: [{ name: "sid", value: "old", url, expires: 5 }],
      origins: session(server.origin),
    });
    await expect(task.loadStorageState({ origins: session("https://other.test") })).rejects.toThrow("blank tab");
    expect(await page.evaluate("[document.cookie, draft, sessionStorage.tab]")).toEqual(["sid=live", "kept", "2"]);
  });

  test("a space that exists takes its own state again, and refuses another user's", async () => {
    const of = (value) => ({ storageState: { cookies: [{ name: "user", value, url }] } });
    const task = await taskSpace("ada", of("ada"));
    await task.addCookies([{ name: "user", value: "ada renewed", url }]);
    await taskSpace("ada", of("ada"));
    await taskSpace("ada", { storageState: await task.storageState() });
    await expect(taskSpace("ada", of("bo"))).rejects.toThrow("not from this storageState");
    expect(await task.cookies()).toMatchObject([{ value: "ada renewed" }]);
  });

  test("a cookie keeps its partition in every spelling", async () => {
    const task = await openHere();
    const top = "https://top.test";
    const keys = [top, { topLevelSite: top, hasCrossSiteAncestor: true }, { sourceOrigin: top }];
    const cookie = (partitionKey, at) => ({ name: `c${at}`, value: "v", url: "https://a.test/", partitionKey });
    await task.addCookies(keys.map(cookie));
    expect((await task.cookies()).map(({ partitionKey }) => partitionKey)).toEqual([top, top, top]);
    await expect(task.addCookies([cookie({ site: top }, 3)])).rejects.toThrow("partitionKey");
  });

  test("a cookie that the browser does not keep is an error, and odd ones that it keeps are not", async () => {
    const task = await openHere();
    const [name, value] = ["a", "v"];
    await task.addCookies([
      { name, value: "replaced", domain: "A.test" }, { name, value, domain: "a.test" }, { name, value, domain: ".bücher.test", path: "/ä b" },
      { name, value, url: "https://b.test/deep/page" }, { name, value, url: "http://[::1]:8/" }, { name, value, domain: "c.test", expires: 1 },
    ]); // prettier-ignore
    await expect(task.addCookies([{ name, value, domain: "d.test", sameSite: "None" }])).rejects.toThrow("a of d.test");
    const flood = Array.from({ length: 200 }, (_, at) => ({ name: `c${at}`, value, domain: "e.test" }));
    await expect(task.addCookies(flood)).rejects.toThrow(/did not keep the cookie c\d+ of e.test/);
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
