import { connect, launch } from "ego-native/chromium";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { describeInBrowser, drive, startWithPort, useSite } from "../support/browser.js";

const site = useSite();

describeInBrowser.each(["pipe", "WebSocket"])("over the %s", (transport) => {
  let host, theirs, it, space;
  const tabs = async () => (await host.listTabs()).tabs;
  const listed = async (id) => (await host.listTaskSpaces()).taskSpaces.find((one) => one.id === id);

  beforeAll(async () => {
    if (transport === "WebSocket") theirs = await startWithPort();
    host = await (theirs ? connect(theirs.endpoint) : launch());
    it = drive(host);
  });
  afterAll(async () => {
    await host.close();
    theirs?.kill();
  });

  test("a client that selects nothing works in `default`, and can take over only that", async () => {
    expect(await host.takeOverTaskSpace()).toMatchObject({ error_code: "EGO_TASK_SPACE_NOT_SELECTED" });
    expect(await tabs()).toMatchObject([{ index: 0, url: "about:blank", active: true }]);
    const { taskSpaces } = await host.listTaskSpaces();
    const found = taskSpaces.map(({ name, ownership }) => `${name}: ${ownership}`);
    expect(found).toEqual([...(theirs ? ["user: user"] : []), "default: agent"]);
    await host.handOffTaskSpace();
    expect(await host.takeOverTaskSpace()).toBeTypeOf("string");
  });

  describeInBrowser("in a space", () => {
    beforeEach(async () => {
      space = await it.enterSpace();
      return async () => {
        await host.claimTaskSpace(space);
        host.useTaskSpace(space);
        await host.closeTaskSpace();
      };
    });

    test("methods are own, writable and work without this", async () => {
      const { getBrowserVersion, useTaskSpace } = host;
      expect(await getBrowserVersion()).toEqual({
        currentVersion: expect.stringMatching(/^\d+\./),
        updateAvailable: false,
      });
      expect(useTaskSpace(space)).toBe(space);
      expect(Object.getOwnPropertyDescriptor(host, "createTab")).toMatchObject({ enumerable: true, writable: true });
      expect([Object.isExtensible(host), typeof host.pid]).toEqual([true, theirs ? "undefined" : "number"]);
    });

    test.each([
      ["sendCDPMessage", 1],
      ["sendCDPMessage", "{"],
      ["createTab", undefined],
      ["createTaskSpace", ""],
      ["useTaskSpace", "1"],
      ["claimTaskSpace", 1.5],
      ["setAgentTaskState", null],
      ["animationHighlightMouseToPosition", NaN],
      ["snapshot", { scope: "x" }],
    ])("%s(%j) throws a TypeError", (method, argument) => {
      expect(() => host[method](argument)).toThrow(
        expect.objectContaining({ name: "TypeError", error_code: "EGO_INVALID_ARGUMENT" }),
      );
    });

    test("tabs keep their order, are fresh, and the last one created or activated is active", async () => {
      const [first] = await tabs();
      const active = async () => (await tabs()).filter((tab) => tab.active).map((tab) => tab.index);
      await it.open(site.add("<title>First</title>"));
      const { targetId } = await host.createTab("about:blank");
      expect(await tabs()).toMatchObject([
        { title: "First", active: false },
        { targetId, index: 1, active: true },
      ]);
      await it.cdp("Target.createTarget", { url: "about:blank" });
      expect(await active()).toEqual([2]);
      await it.cdp("Target.activateTarget", { targetId });
      expect(await active()).toEqual([1]);
      const { sessionId } = await it.cdp("Target.attachToTarget", { targetId: first.targetId, flatten: true });
      await it.cdp("Page.bringToFront", {}, sessionId);
      expect(await active()).toEqual([0]);
    });

    test("spaces are listed, may share a name, and hide their targets from each other", async () => {
      await it.open(site.add(`<title>Mine</title><iframe src="${site.addElsewhere("framed")}"></iframe>`));
      expect([await host.setAgentTaskState("reading"), await host.animationHighlightMouseToPosition(1, 2)]).toEqual([
        "ok",
        "ok",
      ]);
      const made = await host.createTaskSpace("space");
      expect(made).toEqual({ id: expect.any(Number), name: "space", taskId: "space" });
      expect(await listed(space)).toEqual({
        ...made,
        id: space,
        createdBy: "agent",
        ownership: "agent",
        recentTabTitles: ["Mine"],
        state: "reading",
      });
      const visible = async () =>
        (await it.cdp("Target.getTargets")).targetInfos
          .map(({ type }) => type)
          .filter((type) => /page$|iframe/.test(type) && type !== "background_page");
      expect((await visible()).toSorted()).toEqual(["iframe", "page"]);
      host.useTaskSpace(made.id);
      expect(await visible()).toEqual(["page"]);
      await it.cdp("Target.closeTarget", { targetId: (await tabs())[0].targetId });
      expect(await listed(made.id)).toBeUndefined();
    });

    test.each([
      ["handOffTaskSpace", "EGO_TASK_SPACE_USER_IN_CONTROL", "agentDelegatedToUser"],
      ["completeTaskSpace", "EGO_TASK_SPACE_INACTIVE", "user"],
      ["closeTaskSpace", "EGO_TASK_SPACE_NOT_FOUND", undefined],
    ])("after %s everything is refused with %s", async (method, error_code, ownership) => {
      expect(await host[method]()).toBeTypeOf("string");
      expect((await listed(space))?.ownership).toBe(ownership);
      const calls = [
        host.listTabs(),
        host.createTab("about:blank"),
        host.closeTaskSpace(),
        host.completeTaskSpace(),
        host.setAgentTaskState("x"),
        host.animationHighlightMouseToPosition(1, 1),
      ];
      for (const result of await Promise.all(calls)) expect(result).toEqual({ error: expect.any(String), error_code });
      await expect(host.snapshot()).rejects.toMatchObject({ name: "Error", error_code });
      await expect(it.rawCdp("Browser.getVersion")).rejects.toMatchObject({ error_code });
      if (!ownership) return;
      await (ownership === "user" ? host.claimTaskSpace(space) : host.takeOverTaskSpace());
      expect(await tabs()).toHaveLength(1);
    });

    test("a call that was sent before a hand-off finishes, and a headless one says so", async () => {
      const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
      const sent = it.evaluate("new Promise((resolve) => setTimeout(resolve, 200, 'done'))", await it.ensureSession());
      await host.handOffTaskSpace();
      expect([await sent, write.mock.calls[0][0]]).toEqual(["done", expect.stringContaining("--headed")]);
      write.mockRestore();
    });

    test("a popup joins its opener's space, inactive, and the snapshot mentions it", async () => {
      const url = site.add("<title>Popup</title>");
      await it.open(site.add(`<a href="${url}" style="position: fixed; inset: 0">link</a>`));
      await it.evaluate(`void open("${url}")`);
      for (const type of ["mousePressed", "mouseReleased"]) {
        await it.cdp("Input.dispatchMouseEvent", { type, x: 9, y: 9, button: "middle", clickCount: 1 });
      }
      await expect
        .poll(tabs)
        .toMatchObject([{ active: true }, { title: "Popup", active: false }, { title: "Popup", active: false }]);
      expect((await host.snapshot()).content).toContain(`popup "Popup" [targetId=${(await tabs())[1].targetId}`);
    });

    test("large and odd text arrives whole, in both directions", async () => {
      expect((await it.evaluate(`"x".repeat(50e6)`)).length).toBe(50e6);
      expect(await it.evaluate(`"\\ud83d" + "\ud83d"`)).toBe("\ud83d\ud83d");
      // Three-byte characters cannot all fall within reads.
      expect((await it.evaluate(`"${"語".repeat(1e6)}"`)) === "語".repeat(1e6)).toBe(true);
    });

    test("an oversized or too deep command is refused, and the next one works", async () => {
      await expect(it.evaluate("x".repeat(101 << 20))).rejects.toThrow("limit of 100 MiB");
      await expect(it.cdp("Runtime.evaluate", JSON.parse(`${'{"a":'.repeat(400)}1${"}".repeat(400)}`))).rejects.toThrow(
        "nests deeper",
      );
      expect(await it.evaluate("1")).toBe(1);
    });

    test("a foreign callback gets every message as text, from the event loop, with promises run between", async () => {
      const order = [];
      host.onCDPMessage = (text) => {
        order.push(JSON.parse(text).id);
        queueMicrotask(() => order.push("then"));
      };
      for (const id of [1, 2]) host.sendCDPMessage(JSON.stringify({ id, method: "Browser.getVersion" }));
      expect(order).toEqual([]);
      await expect.poll(() => order.filter(Boolean).join().includes("1,then,2,then")).toBe(true);
      host.onCDPMessage = "cleared";
      host.sendCDPMessage('{"id":3,"method":"Browser.getVersion"}');
      await tabs();
      expect(order).not.toContain(3);
    });

    test("with our runtime, an event that nobody observes is never a JS value", async () => {
      await it.cdp("Runtime.enable");
      it.drainBrowserEvents();
      const parse = vi.spyOn(JSON, "parse");
      await it.evaluate("for (let n = 0; n < 500; n++) console.log(n)");
      const parsed = parse.mock.calls.filter(([text]) => text.includes("consoleAPICalled"));
      parse.mockRestore();
      const logged = it
        .drainBrowserEvents({ method: "Runtime.consoleAPICalled" })
        .map(({ params }) => params.args[0].value);
      expect([parsed, logged]).toEqual([[], Array.from({ length: 500 }, (_, n) => n)]);
    });
  });
});
