// A tab has one focus and one scroll position, so actions that overlap must take turns.
import { expect, test, vi } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { useSdk } from "../support/sdk.js";

const FORMS = `<form onsubmit="sent.push('search'); return false"><input id=one></form>
  <form onsubmit="sent.push('pay'); return false"><input id=two></form><script>sent = []</script>`;
const state = () => page.evaluate("[one.value, two.value, sent]");

describeInBrowser("actions that overlap", () => {
  const { server, show } = useSdk();
  const { ask, begin, round } = useKeeper();

  test("each click reaches its own button, though the others scroll", async () => {
    const buttons = Array.from({ length: 80 }, (_, at) => `<p><button id=b${at}>Delete ${at}</button></p>`);
    await show(`${buttons.join("")}<script>clicked = []; onclick = ({ target }) => clicked.push(target.id)</script>`);
    const ids = ["b2", "b30", "b31", "b70"];
    await Promise.all(ids.map((id) => page.click(`#${id}`)));
    expect((await page.evaluate("clicked")).toSorted()).toEqual(ids);
  });

  test.each([
    ["fill", "fill"],
    ["pressSequentially", "pressSequentially"],
    ["pressSequentially", "fill"],
  ])("%s and %s each reach their own field", async (first, second) => {
    await show(FORMS);
    await Promise.all([page.locator("#one")[first]("aaaa"), page.locator("#two")[second]("bbbb")]);
    expect(await state()).toEqual(["aaaa", "bbbb", []]);
  });

  test("Enter sends the form that it was meant for", async () => {
    await show(FORMS);
    await Promise.all([page.press("#one", "Enter"), page.fill("#two", "5")]);
    expect(await state()).toEqual(["", "5", ["search"]]);
  });

  test("the keyboard keeps its field until it has typed all", async () => {
    await show(FORMS);
    await page.focus("#one");
    await Promise.all([page.keyboard.type("aaaa", { delay: 30 }), page.fill("#two", "b")]);
    expect(await state()).toEqual(["aaaa", "b", []]);
  });

  test("one that waits for its element lets in the one that brings it", async () => {
    await show(`<button id=go onclick="late.hidden = false">Open</button><input id=late hidden>`);
    await Promise.all([page.fill("#late", "here"), page.click("#go")]);
    expect(await page.inputValue("#late")).toBe("here");
  });

  test("one that gets no turn in time says so and does nothing, while a read needs none", async () => {
    await show(FORMS);
    const typing = page.locator("#one").pressSequentially("a".repeat(30), { delay: 200 });
    await vi.waitUntil(() => page.inputValue("#one"), { timeout: 30_000 });
    await expect(page.fill("#two", "b", { timeout: 100 })).rejects.toThrow("another action in this tab has not ended");
    await typing;
    expect(await state()).toEqual(["a".repeat(30), "", []]);
  });

  test("two commands take turns too", async () => {
    await round(`await page.goto("${server.add(FORMS)}")`);
    const type = (id, letter) =>
      round(`await page.evaluate("window.ready = (window.ready ?? 0) + 1");
        await page.waitForFunction("ready === 2", undefined, { timeout: 60000 });
        await page.locator("#${id}").pressSequentially("${letter.repeat(8)}", { delay: 40, timeout: 60000 })`);
    await Promise.all([type("one", "a"), type("two", "b")]);
    expect(await ask(`return page.evaluate("[one.value, two.value]")`)).toEqual(["aaaaaaaa", "bbbbbbbb"]);
  });

  test("the turn of a command that is killed ends with it", async () => {
    await round(`await page.goto("${server.add(FORMS)}")`);
    const { child, done } = begin([
      "-e",
      `await page.locator("#one").pressSequentially("a".repeat(999), { delay: 100 })`,
    ]);
    await round(`await page.waitForFunction("one.value", undefined, { timeout: 60000 })`);
    child.kill("SIGKILL");
    await done;
    expect(await ask(`await page.fill("#two", "b"); return page.inputValue("#two")`)).toBe("b");
  });
});
