// Steps stop at the first that has not done its job, and what they had printed arrives.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { LAUNCHER, start } from "../support/process.js";

const DRAFT = "<textarea></textarea><script>onbeforeunload = (event) => event.preventDefault()</script>";

describeInBrowser("steps", () => {
  const site = useSite();
  const { command, ask, home, standby, keeperPid } = useKeeper();
  const steps = (...list) => command(["--steps", JSON.stringify(list)]);
  const DELETE = `<button onclick="document.title = 'deleted'">Delete</button>`;
  const answering = (status, body) =>
    site.add((_, response) => response.writeHead(status, { "content-type": "text/html" }).end(body));
  const FAILURES = [
    ["no content", () => answering(204), "HTTP 204"],
    ["a broken connection", () => site.add(({ socket }) => socket.destroy()), "ERR_EMPTY_RESPONSE"],
    ["an error page", () => answering(404, DELETE), "HTTP 404"],
    ["an empty error page", () => answering(503), "HTTP 503"],
    ["a download", () => site.addFile("a.txt", "tea"), "is a download"],
  ];

  test.each(FAILURES)("stop at an open that meets %s", async (_, address, cause) => {
    const { code, stdout, stderr } = await steps(["open", site.add(DELETE)], ["open", address()], ["click", "button"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`step 2 of 3[^]*${cause}`))]);
    expect(stdout).toMatch(/^page /m);
    expect(await ask("return page.title()")).not.toBe("deleted");
  });

  test.each(FAILURES.slice(1, 4))("stop at a link that meets %s", async (_, address, cause) => {
    const { code, stderr } = await steps(["open", site.add(`<a href="${address()}">On</a>`)], ["click", "a"], ["back"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`step 2 of 3[^]*${cause}`))]);
  });

  test("show an error page, on which the next command can work", async () => {
    const shown = await command(["open", answering(403, DELETE)]);
    expect(shown).toMatchObject({ code: 1, stdout: expect.stringContaining("button Delete") });
    expect(shown.stdout).not.toContain("[no changes]");
    expect((await command(["click", "button"])).code).toBe(0);
  });

  test("scroll a page that has come since the last scroll", async () => {
    const tall = site.add('<div style="height:3000px">Top</div>');
    const { code, stderr } = await steps(["open", tall], ["scroll"], ["open", `${tall}?again`], ["scroll", "bottom"]);
    expect([code, stderr]).toEqual([0, ""]);
  });

  test("go on after a download, to another address", async () => {
    const { code, stdout } = await steps(["open", site.addFile("b.txt", "tea")], ["open", site.add("<p>Next")]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("Next")]);
  });

  test("keep a draft until accept follows, and so does a script that has not made it", async () => {
    const away = site.add("<title>Away</title>");
    await steps(["open", site.add(DRAFT)], ["click", "textarea"], ["fill", "textarea", "Dear Ada"]);
    for (const args of [["open", away], ["back"], ["-e", `await page.goto("${away}")`], ["-e", "await page.reload()"]])
      expect(await command(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("unsaved changes") });
    expect(await ask('return page.inputValue("textarea")')).toBe("Dear Ada");
    expect(await steps(["open", away], ["accept"])).toMatchObject({ code: 0, stderr: "" });
    expect(await ask("return page.title()")).toBe("Away");
  });

  test.runIf(process.platform === "linux").each([
    ["is signalled", ({ child }) => child.kill("SIGTERM"), ""],
    [
      "loses its browser",
      () => execFileSync("pkill", ["-9", "-P", keeperPid(), "-f", "remote-debugging-pipe"]),
      "browser has ended",
    ],
  ])("on the standby keep their output when the command %s", async (_, end, said) => {
    let reach;
    const reached = new Promise((resolve) => (reach = resolve));
    await command(["open", site.add(`<button onclick="fetch('${site.add(() => reach())}')">Pay</button>`)]);
    await standby();
    const run = start(["--all", "--steps", '[["look"],["click","button"]]'], {
      node: LAUNCHER,
      env: { EGO_NATIVE_HOME: home },
    });
    await reached;
    end(run);
    const { stdout, stderr, code } = await run.done;
    expect([stdout, stderr]).toEqual([expect.stringContaining("button Pay"), expect.stringContaining(said)]);
    expect(code).not.toBe(0);
  });
});
