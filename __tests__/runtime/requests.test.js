import * as ego from "ego-native";
import { afterEach, describe, expect, test, vi } from "vitest";
import { scripted } from "../support/scripted-host.js";

afterEach(() => {
  vi.useRealTimers();
  delete globalThis.ego;
});

describe("rawCdp", () => {
  test("counts ids from 1, binds the callbacks each time, and resolves with the whole message", async () => {
    const { rawCdp, host, sent } = scripted({ a: () => ({ result: 1, extra: 2 }) });
    vi.useFakeTimers();
    expect(await rawCdp("a")).toEqual({ id: 1, result: 1, extra: 2 });
    host.onCDPMessage = host.onSendCDPMessageError = null;
    await rawCdp("a", { b: 1 }, "S");
    expect(sent).toEqual([
      { id: 1, method: "a", params: {} },
      { id: 2, method: "a", params: { b: 1 }, sessionId: "S" },
    ]);
    expect([typeof host.onSendCDPMessageError, vi.getTimerCount()]).toEqual(["function", 0]);
  });

  test("rejects with the browser's error, or with what the host throws", async () => {
    const thrown = new Error("closed");
    const { rawCdp } = scripted({
      object: () => ({ error: { message: "no", code: -1, data: "why" } }),
      string: () => ({ error: "plain" }),
      throws: () => {
        throw thrown;
      },
    });
    await expect(rawCdp("object")).rejects.toMatchObject({ message: "no", code: -1, data: "why", method: "object" });
    await expect(rawCdp("string")).rejects.toThrow(/^plain$/);
    await expect(rawCdp("throws")).rejects.toBe(thrown);
  });

  test("times out after 15 s, and mentions an open dialog", async () => {
    const { rawCdp, emit } = scripted();
    vi.useFakeTimers();
    emit("Page.javascriptDialogOpening", { type: "alert" }, "S");
    const failures = [];
    for (const call of [rawCdp("a"), rawCdp("b", {}, "S", 5)]) call.catch((error) => failures.push(error.message));
    await vi.advanceTimersByTimeAsync(14_999);
    expect(failures).toEqual([expect.stringMatching(/^CDP request timed out: b .*alert dialog is open/)]);
    await vi.advanceTimersByTimeAsync(1);
    expect(failures[1]).toBe("CDP request timed out: a");
  });

  test("reads globalThis.ego at every use", async () => {
    await expect(ego.rawCdp("a")).rejects.toThrow(/^browser runtime is not available$/);
    globalThis.ego = {};
    expect(ego.isBrowserRuntime()).toBe(false);
    globalThis.ego = scripted({ a: () => ({ result: 1 }) }).host;
    expect([ego.isBrowserRuntime(), ego.browserEgo(), (await ego.rawCdp("a")).result]).toEqual([
      true,
      globalThis.ego,
      1,
    ]);
  });
});

describe("failures without an id", () => {
  test("one error rejects every request, and none is built when none waits", async () => {
    const buildError = vi.fn(() => new Error("built"));
    const { rawCdp, host } = scripted({}, { buildError });
    const pending = Promise.allSettled([rawCdp("a"), rawCdp("b")]);
    const { onSendCDPMessageError } = host;
    onSendCDPMessageError("refused", "CODE");
    onSendCDPMessageError("again", "CODE");
    const [first, second] = await pending;
    expect(first.reason).toBe(second.reason);
    expect(buildError.mock.calls).toEqual([[{ error: "refused", error_code: "CODE" }]]);
  });

  test.each([
    ["EGO_TASK_SPACE_USER_IN_CONTROL", "taskSpaces.takeOver(space)"],
    ["EGO_TASK_SPACE_INACTIVE", "taskSpaces.claim(space)"],
  ])("%s marks a hard stop with guidance", async (code, remedy) => {
    const { rawCdp, host, isHardStop } = scripted();
    ego.resetSink();
    const pending = rawCdp("a").catch((error) => error);
    host.onSendCDPMessageError("refused", code);
    const [error, write] = [await pending, vi.fn()];
    ego.flushSink({ write });
    expect([error.error_code, isHardStop(error), isHardStop(new Error(code))]).toEqual([code, true, false]);
    expect(error.message).toContain(remedy);
    expect(write.mock.calls).toEqual([[`${error.message}\n`]]);
  });

  test("a lost connection ends the waits too", async () => {
    const { waitForBrowserEvent, host } = scripted();
    const waiting = waitForBrowserEvent(() => true);
    host.onSendCDPMessageError("the browser has ended", "EGO_BROWSER_UNAVAILABLE");
    await expect(waiting).rejects.toThrow("the browser has ended");
  });

  test.each([
    ["detached", ["Target.detachedFromTarget", { sessionId: "S1" }]],
    ["crashed", ["Inspector.targetCrashed", {}, "S1"]],
  ])("a request on a %s session fails at once and is not resent", async (cause, event) => {
    const { browserCdp, emit, methods } = scripted({ a: () => emit(...event) });
    await expect(browserCdp("a")).rejects.toThrow(cause);
    expect(methods().filter((method) => method === "a")).toHaveLength(1);
  });
});

describe("browserCdp", () => {
  const gone = (message) => () => ({ error: { message } });

  test("returns the override's answer", async () => {
    const { browserCdp, state } = scripted();
    state.cdpOverride = (...args) => args;
    expect(await browserCdp("a", { b: 1 }, "S")).toEqual(["a", { b: 1 }, "S"]);
  });

  test.each([["a", "S"], ["a", null], ["Target.a"], ["Browser.a"]])(
    "%s on session %s is sent at once, and once",
    async (method, sessionId) => {
      const { browserCdp, methods } = scripted({ [method]: gone("Session not found") });
      const call = browserCdp(method, {}, sessionId);
      expect(methods()).toEqual([method]);
      await expect(call).rejects.toThrow("Session not found");
      expect(methods()).toEqual([method]);
    },
  );

  test.each([
    ["Session with given id not found.", 2],
    ["target closed", 2],
    ["No session", 2],
    ["other", 1],
  ])("after %j a page command has been tried %i times", async (message, tries) => {
    const { browserCdp, sent } = scripted({ a: gone(message) });
    await expect(browserCdp("a")).rejects.toThrow(message);
    expect(sent.filter(({ method }) => method === "a").map(({ sessionId }) => sessionId)).toEqual(
      ["S1", "S2"].slice(0, tries),
    );
  });
});

describe("ensureSession", () => {
  test("is shared, stays fresh for 2 s, and attaches to a target once", async () => {
    const { ensureSession, state, host, sent } = scripted();
    const listTabs = vi.spyOn(host, "listTabs");
    vi.useFakeTimers();
    const both = Promise.all([ensureSession(), ensureSession()]);
    expect(state.sessionInflight).toBeInstanceOf(Promise);
    expect(await both).toEqual(["S1", "S1"]);
    expect(state).toMatchObject({ sessionInflight: null, sessionTargetId: "T", sessionAt: Date.now() });
    for (const [ms, calls] of [
      [1999, 1],
      [1, 2],
    ]) {
      vi.advanceTimersByTime(ms);
      await ensureSession();
      expect(listTabs).toHaveBeenCalledTimes(calls);
    }
    expect(sent).toMatchObject([
      { params: { targetId: "T", flatten: true } },
      { method: "Page.enable", sessionId: "S1" },
    ]);
  });

  test.each([
    ["a", { tabs: [{ targetId: "a" }, { targetId: "b", active: true }] }, "a"],
    ["gone", { tabs: [{ targetId: "b", active: true }, { targetId: "c" }] }, "b"],
    ["", { targetInfos: [{ targetId: "a" }, { targetId: "c" }], error: null }, "c"],
  ])("with %j preferred picks its tab", async (preferred, listed, expected) => {
    const { ensureSession, setPreferredTarget, clearPreferredTarget, state, host } = scripted();
    host.listTabs = () => listed;
    setPreferredTarget(preferred);
    await ensureSession();
    expect([state.sessionTargetId, state.preferredTargetId]).toEqual([expected, preferred || null]);
    clearPreferredTarget();
    expect(state.preferredTargetId).toBeNull();
  });

  test.each([
    [{ tabs: [] }, { message: "no active tab to attach session" }],
    [
      { error: "no", error_code: "CODE" },
      { message: "no", error_code: "CODE" },
    ],
  ])("fails on %j and is free again", async (listed, failure) => {
    const { ensureSession, state, host } = scripted();
    host.listTabs = async () => listed;
    await expect(ensureSession()).rejects.toMatchObject(failure);
    expect(state.sessionInflight).toBeNull();
  });

  test("takes a top-level session id, and repeats Page.enable until it succeeds", async () => {
    const answers = [{ error: "busy" }, { result: {} }];
    const { ensureSession, state, methods } = scripted({
      "Target.attachToTarget": () => ({ sessionId: "top" }),
      "Page.enable": () => answers.shift(),
    });
    for (let round = 0; round < 3; round++) {
      expect(await ensureSession()).toBe("top");
      state.sessionAt = 0;
    }
    expect(methods()).toEqual(["Target.attachToTarget", "Page.enable", "Page.enable"]);
  });
});

test("browserSnapshotRefsToRefMap clears the map and adds each node", () => {
  const calls = [];
  const refMap = { clear: () => calls.push("clear"), add: (...args) => calls.push(args) };
  ego.browserSnapshotRefsToRefMap(refMap, [null, 1, { role: "x" }, { backendNodeId: 0, role: "button", name: "Go" }]);
  ego.browserSnapshotRefsToRefMap(refMap);
  expect(calls).toEqual(["clear", ["0", 0, "button", "Go", undefined], "clear"]);
});
