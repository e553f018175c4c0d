import { launch } from "ego-native/chromium";
import { createTargetRuntime, isPageDialogOpenedError } from "ego-native/ego-lite-2";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { runScript } from "../support/process.js";

describe("the round sink", () => {
  const PRELUDE = `import { createRoundSink } from "ego-native/ego-lite-2";
    let pending = [], heard;
    const notices = { peek: () => pending, consume: () => pending.splice(0), subscribe: (listener) => (heard = listener), reset() {} };
    const sink = createRoundSink({ formatValue: String, notices }), round = sink.createRoundConsole();
    sink.installLifecycleFlush(process.stdout);
    round.log("a", 1); round.warn("b");
    pending.push({ label: "p2", openerLabel: "p1", url: "http://shop.test/" }); heard();`;
  const [LINES, NOTICE] = ["a 1\n[warn] b\n", "[ego-browser:pages]\nUnhandled page p2 from p1: http://shop.test/\n"];
  const SIGNAL = `process.kill(process.pid, "SIGTERM"); for (;;);`;

  test.each([
    ["ends with the notices", "", LINES + NOTICE],
    ["keeps them on a signal", SIGNAL, LINES + NOTICE],
    ["drops a withdrawn one", "pending = []", LINES],
    ["drops a withdrawn one on a signal", `pending = []; round.log("c"); ${SIGNAL}`, `${LINES}c\n`],
    ["drops them on a hard stop", `sink.markHardStop("Stop.")`, "Stop.\n"],
  ])("%s", async (_, ending, output) => {
    expect((await runScript(`${PRELUDE} ${ending}`)).stdout).toBe(output);
  });
});

describeInBrowser("the target runtime", () => {
  const site = useSite();
  let host;
  const runtime = createTargetRuntime({ host: () => host, maxEvents: 50 });
  beforeAll(async () => void (host = await launch()));
  afterAll(() => host.close());
  const evaluate = (session, expression) =>
    runtime.browserCdp("Runtime.evaluate", { expression, userGesture: true, awaitPromise: true }, session);

  async function open(html) {
    const { targetId } = await host.createTab(
      site.add(`${html}<script>onload = () => (document.title = "loaded")</script>`),
    );
    const session = await runtime.ensureSession(targetId);
    await expect.poll(async () => (await evaluate(session, "document.title")).result.result.value).toBe("loaded");
    return { targetId, session };
  }

  test("a noisy target evicts nothing of another's", async () => {
    const [quiet, noisy] = [await open("a"), await open("b")];
    for (const [{ session }, count] of [
      [quiet, 1],
      [noisy, 500],
    ]) {
      await runtime.browserCdp("Runtime.enable", {}, session);
      await evaluate(session, `for (let n = 0; n < ${count}; n++) console.log(n)`);
    }
    const logged = ({ session }) =>
      runtime.drainPageEvents(session).filter(({ method }) => method === "Runtime.consoleAPICalled").length;
    expect([logged(quiet), logged(noisy), logged(noisy)]).toEqual([1, 50, 0]);
  });

  test("each frame has its session", async () => {
    const { targetId, session } = await open(
      `<iframe src="${site.add("near")}"></iframe><iframe src="${site.addElsewhere("far")}"></iframe>`,
    );
    expect([...(await runtime.ensureFrameSessions(targetId)).values()].map((one) => one === session)).toEqual([
      true,
      false,
    ]);
  });

  test("a dialog ends the command that it blocks", async () => {
    const { session } = await open("x");
    expect(isPageDialogOpenedError(await evaluate(session, "alert('Hi')").catch((error) => error))).toBe(true);
    expect(runtime.pendingDialog(session)).toMatchObject({ message: "Hi" });
    await runtime.browserCdp("Page.handleJavaScriptDialog", { accept: true }, session);
    await expect.poll(() => runtime.pendingDialog(session)).toBeNull();
  });

  test("a file chooser is reported, or times out", async () => {
    const { session } = await open(`<input type="file" multiple>`);
    await expect(runtime.prepareFileChooser(session, { timeoutMs: 10, cancel: false }).event).rejects.toMatchObject({
      code: "EGO_FILE_CHOOSER_TIMEOUT",
    });
    const chooser = runtime.prepareFileChooser(session, { timeoutMs: 60_000, cancel: true });
    await chooser.ready;
    await evaluate(session, "document.querySelector('input').click()");
    expect(await chooser.event).toMatchObject({ mode: "selectMultiple" });
    await chooser.dispose();
  });

  test("disposal fails what waits, and lets go of the host", async () => {
    const waiting = evaluate((await open("x")).session, "new Promise(() => {})");
    runtime.disposeBrowserRuntime();
    await expect(waiting).rejects.toThrow(/disposed/);
    expect(host.onCDPMessage).toBeUndefined();
  });
});
