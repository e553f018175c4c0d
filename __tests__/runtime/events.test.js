import { once } from "node:events";
import { createBrowserRuntime, EventBuffer } from "ego-native";
import { describe, expect, test, vi } from "vitest";
import { scripted } from "../support/scripted-host.js";

const methodsOf = (events) => events.map((event) => event.method);

test("creating a runtime reads neither the state nor the host", () => {
  const [state, host] = [vi.fn(), vi.fn()];
  createBrowserRuntime({ state, host });
  expect([state.mock.calls, host.mock.calls]).toEqual([[], []]);
});

test("text that is no JSON object is counted and ignored", () => {
  const { handleMessage, eventStats, drainBrowserEvents } = scripted();
  for (const text of ["", "null", "[1]", '"a"', "{", '{"method":}', undefined]) handleMessage(text);
  handleMessage('{"id":99,"result":{}}');
  expect(drainBrowserEvents()).toEqual([]);
  expect(eventStats().malformed).toBe(7);
});

test("an event that nobody observes is not parsed, even beside a wait for another method", () => {
  const { emit, waitForBrowserEvent } = scripted();
  const waiting = waitForBrowserEvent({ method: "B.b" });
  const parse = vi.spyOn(JSON, "parse");
  emit("A.a", {});
  emit("B.b", {});
  expect(parse.mock.calls).toEqual([['{"method":"B.b","params":{}}']]);
  parse.mockRestore();
  return waiting;
});

test("lone surrogates, deep nesting and bytes survive", () => {
  const { handleMessage, drainBrowserEvents } = scripted();
  const texts = [
    '{"method":"a","params":"\\ud83d"}',
    '{"method":"b","params":"\ud83d"}',
    `{"method":"c","params":${"[".repeat(900)}${"]".repeat(900)}}`,
  ];
  texts.forEach((text) => handleMessage(text));
  handleMessage(Buffer.from('{"method":"é"}'));
  expect(drainBrowserEvents()).toEqual([...texts.map((text) => JSON.parse(text)), { method: "é" }]);
});

describe("sessions and dialogs", () => {
  test.each([
    ["Target.detachedFromTarget", { sessionId: "S1", targetId: "T" }],
    ["Target.targetDestroyed", { targetInfo: { targetId: "T" } }],
  ])("%s of the current target invalidates the session", async (method, params) => {
    const { emit, state, ensureSession, pendingDialog } = scripted();
    await ensureSession();
    emit("Page.javascriptDialogOpening", { type: "alert" });
    emit(method, { targetId: "other", sessionId: "other" });
    expect(state.sessionId).toBe("S1");
    emit(method, params);
    expect([state.sessionId, state.sessionTargetId, state.sessionAt, pendingDialog("S1")]).toEqual([
      null,
      null,
      0,
      null,
    ]);
  });

  test("a detach forgets the dialog and the mark of the message's own session", async () => {
    const { emit, state, ensureSession, pendingDialog, methods } = scripted();
    await ensureSession();
    emit("Page.javascriptDialogOpening", {}, "S1");
    emit("Target.detachedFromTarget", {}, "S1");
    state.sessionAt = 0;
    await ensureSession();
    expect([pendingDialog(), methods()]).toEqual([null, ["Target.attachToTarget", "Page.enable", "Page.enable"]]);
  });

  test("a dialog belongs to its session, and is handed out as a copy", () => {
    const { emit, state, pendingDialog } = scripted();
    state.sessionId = "mine";
    emit("Page.javascriptDialogOpening");
    emit("Page.javascriptDialogOpening", { message: "hi" }, "other");
    pendingDialog("other").message = "changed";
    expect([pendingDialog(), pendingDialog("other")]).toEqual([{}, { message: "hi" }]);
    emit("Page.javascriptDialogClosed");
    expect([pendingDialog(), pendingDialog("other")]).toEqual([null, { message: "hi" }]);
  });
});

describe("subscribers", () => {
  test("run in order before the event is buffered, and waiters after", async () => {
    const { emit, subscribeBrowserEvent, waitForBrowserEvent, eventStats, host, handleMessage } = scripted();
    const seen = [];
    const note = (name) => () => seen.push([name, eventStats().buffered]);
    const waiting = waitForBrowserEvent(note("waiter"));
    expect(host.onCDPMessage).toBe(handleMessage);
    const stop = subscribeBrowserEvent("A.*", undefined, note("domain"));
    subscribeBrowserEvent("A.a", "S", note("session"));
    subscribeBrowserEvent("A.a", "other", note("other session"));
    emit("A.a", {}, "S");
    expect(seen).toEqual([
      ["domain", 0],
      ["session", 0],
      ["waiter", 1],
    ]);
    expect([stop(), stop(), await waiting]).toEqual([true, false, { method: "A.a", params: {}, sessionId: "S" }]);
  });

  test("a screencast frame is buffered only if no subscriber got it", () => {
    const { emit, subscribeBrowserEvent, drainBrowserEvents } = scripted();
    subscribeBrowserEvent("Page.screencastFrame", "S", () => {});
    emit("Page.screencastFrame", 1, "S");
    emit("Page.screencastFrame", 2, "other");
    expect(drainBrowserEvents().map((event) => event.params)).toEqual([2]);
  });

  test("may call back in, and one that throws costs nobody the event", async () => {
    const { emit, subscribeBrowserEvent, drainBrowserEvents } = scripted();
    const [drained, warned] = [[], once(process, "warning")];
    const stop = subscribeBrowserEvent("outer", undefined, () => {
      stop();
      emit("inner");
      throw new Error("boom");
    });
    subscribeBrowserEvent("outer", undefined, () => drained.push(...drainBrowserEvents()));
    emit("outer");
    expect([methodsOf(drained), methodsOf(drainBrowserEvents())]).toEqual([["inner"], ["outer"]]);
    expect((await warned)[0].message).toContain("boom");
  });
});

describe("waiters", () => {
  test("see each later event in order, up to the first match", async () => {
    const { emit, waitForBrowserEvent } = scripted();
    const seen = [];
    emit("before");
    const waiting = waitForBrowserEvent(({ method }) => seen.push(method) === 2, 2_147_483_647);
    for (const method of ["a", "b", "c"]) emit(method);
    expect([(await waiting).method, seen]).toEqual(["b", ["a", "b"]]);
  });

  test("reject on a throw, an abort, and the state's timeout", async () => {
    const { emit, state, waitForBrowserEvent } = scripted();
    const throwing = waitForBrowserEvent(() => JSON.parse("{"));
    emit("a");
    await expect(throwing).rejects.toThrow(SyntaxError);
    await expect(waitForBrowserEvent({ method: "a", signal: AbortSignal.timeout(1) })).rejects.toThrow("aborted");
    state.defaultTimeout = 1;
    await expect(waitForBrowserEvent(() => false)).rejects.toThrow(/^page\.waitForEvent timed out$/);
  });
});

describe("the ring", () => {
  test("keeps the newest 10,000 and counts the rest", () => {
    const { emit, drainBrowserEvents, eventStats } = scripted();
    for (let n = 0; n < 10_005; n++) emit("a", n);
    expect(eventStats()).toMatchObject({ buffered: 10_000, received: 10_005, dropped: 5 });
    expect(drainBrowserEvents().map((event) => event.params)).toEqual(Array.from({ length: 10_000 }, (_, n) => n + 5));
    expect(eventStats()).toMatchObject({ buffered: 0, bytes: 0 });
  });

  test("past maxEventBytes the oldest go, but never the newest", () => {
    const [buffer, other] = [new EventBuffer({ maxEventBytes: 50 }), new EventBuffer()];
    for (const method of ["a", "b".repeat(100)]) buffer.push(JSON.stringify({ method }));
    expect([buffer.stats().dropped, methodsOf(buffer.drain()), other.drain()]).toEqual([1, ["b".repeat(100)], []]);
  });

  test("a filtered drain leaves the rest in order", () => {
    const { emit, drainBrowserEvents } = scripted();
    for (const method of ["Network.a", "NetworkX.a", "Page.a", "Page.b"]) emit(method, {}, "S");
    emit("Page.a", {}, "other");
    expect(methodsOf(drainBrowserEvents({ method: ["Network.*", "Page.a"], sessionId: "S" }))).toEqual([
      "Network.a",
      "Page.a",
    ]);
    expect(methodsOf(drainBrowserEvents())).toEqual(["NetworkX.a", "Page.b", "Page.a"]);
  });

  test("a bad limit is named", () => {
    expect(() => createBrowserRuntime({ maxEvents: 0 })).toThrow("maxEvents must be a whole number from 1 up");
  });
});
