// Where stock Chromium needs help, with two clients in two spaces of one keeper.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attach } from "ego-native/chromium";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { describeInBrowser, drive, useSite } from "../support/browser.js";
import { CLI, folderWith, start } from "../support/process.js";

const name = "remedies";
const DRAWS = "new Promise((resolve) => requestAnimationFrame(() => resolve(document.visibilityState)))";

describeInBrowser("two spaces at once", () => {
  const site = useSite();
  let one, two, space;
  beforeAll(async () => void ([one, two] = (await Promise.all([attach({ name }), attach({ name })])).map(drive)));
  beforeEach(async () => void ([space] = await Promise.all([one.enterSpace(), two.enterSpace()])));
  afterAll(() => start([CLI, "stop", "--keeper", name]).done);

  test("a new tab hides nobody's page", async () => {
    await one.open(site.add("one"));
    await two.host.createTab(site.add("two"));
    const windowOf = async (it) =>
      (await it.cdp("Browser.getWindowForTarget", { targetId: (await it.host.listTabs()).tabs.at(-1).targetId }))
        .windowId;
    expect(await windowOf(one)).not.toBe(await windowOf(two));
    expect([await one.evaluate(DRAWS), await two.evaluate(DRAWS)]).toEqual(["visible", "visible"]);
  });

  test("a popup's opener still draws, has the focus and gives a screenshot, and `active` stays", async () => {
    await one.open(site.add("opener"));
    const opener = await one.ensureSession();
    await one.evaluate(`void open("${site.add("popup")}")`);
    await expect.poll(async () => (await one.host.listTabs()).tabs).toHaveLength(2);
    await one.cdp("Target.activateTarget", { targetId: (await one.host.listTabs()).tabs[1].targetId });
    expect([await one.evaluate(DRAWS, opener), await one.evaluate("document.hasFocus()", opener)]).toEqual([
      "visible",
      true,
    ]);
    expect((await one.cdp("Page.captureScreenshot", {}, opener)).data).toMatch(/^iVBOR/);
    expect((await one.host.listTabs()).tabs.map((tab) => tab.active)).toEqual([false, true]);
    expect((await two.host.listTabs()).tabs).toHaveLength(1);
  });

  test("a session that comes after a dialog opened sees it and can answer it", async () => {
    await one.open(site.add("page"));
    const opened = one.waitForBrowserEvent({ method: "Page.javascriptDialogOpening" });
    const answer = one.evaluate("prompt('Name?')");
    await opened;
    expect((await one.host.snapshot()).content).toMatch(/^dialog "Name\?" \[type=prompt/);
    expect(await two.evaluate("1")).toBe(1);

    const late = drive(await attach({ name }));
    late.host.useTaskSpace(space);
    await late.ensureSession();
    expect(late.pendingDialog()).toMatchObject({ type: "prompt", message: "Name?" });
    await late.cdp("Page.handleJavaScriptDialog", { accept: true, promptText: "Ada" });
    expect([await answer, late.pendingDialog(), await late.evaluate("2"), two.pendingDialog()]).toEqual([
      "Ada",
      null,
      2,
      null,
    ]);
    await late.host.close();
  });

  test("each client's download is in its own folder when it hears `completed`", async () => {
    const folders = [folderWith(), folderWith()];
    await one.cdp("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: folders[0] });
    await two.cdp("Page.setDownloadBehavior", { behavior: "allow", downloadPath: folders[1] });
    const download = async (it, index) => {
      let found;
      const read = () =>
        readdirSync(folders[index]).map((file) => [file, readFileSync(join(folders[index], file), "utf8")]);
      const done = it.waitForBrowserEvent({
        method: "Page.downloadProgress",
        predicate: ({ params }) => params.state === "completed" && (found = read()),
      });
      await Promise.all([it.cdp("Page.navigate", { url: site.addFile("report.txt", `for ${index}`) }), done]);
      return found;
    };
    expect(await Promise.all([one, two].map(download))).toEqual([[["report.txt", "for 0"]], [["report.txt", "for 1"]]]);
  });

  test("a crashed tab fails what waits and what follows, until it navigates", async () => {
    await one.open(site.add("page"));
    const waiting = one.evaluate("new Promise(() => {})").catch((error) => error.message);
    await expect(one.cdp("Page.crash")).rejects.toThrow("crashed");
    expect(await waiting).toContain("crashed");
    await expect(one.evaluate("1")).rejects.toThrow("crashed");
    await expect(one.host.snapshot()).rejects.toMatchObject({ error_code: "EGO_WEB_CONTENTS_UNAVAILABLE" });
    expect(await two.evaluate("1")).toBe(1);
    await one.open(site.add("<title>Back</title>"));
    expect(await one.evaluate("document.title")).toBe("Back");
  });

  test("one client cannot use another's session", async () => {
    await expect(two.evaluate("1", await one.ensureSession())).rejects.toThrow("Session with given id not found");
  });
});
