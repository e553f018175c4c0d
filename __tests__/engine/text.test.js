// Text and pictures arrive as they were, whatever the charset, the locale or the direction.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { CLI, folderWith, start } from "../support/process.js";
import { useSdk } from "../support/sdk.js";

describe.runIf(process.platform === "linux")("a file keeps its name", () => {
  const site = useSite();
  test.each([{}, { LANG: "xx_XX.UTF-8" }, { LC_ALL: "C" }, { LANG: "C.UTF-8", LC_TIME: "xx_XX" }])(
    "with the locale %j",
    async (locale) => {
      const file = join(folderWith({ "чай 茶.txt": "tea" }), "чай 茶.txt");
      const script = `await page.goto("${site.add('<input type=file><a download="Grüße 茶.txt" href="data:,hi">Get</a>')}");
      await page.locator("input").setInputFiles(${JSON.stringify(file)});
      console.log(await page.evaluate(async () => { const [file] = document.querySelector("input").files; return [file.name, await file.text(), navigator.language].join() }));
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("a")]);
      console.log(download.suggestedFilename(), require("path").basename(await download.path()))`;
      const env = {
        LANGUAGE: undefined,
        LANG: undefined,
        LC_ALL: undefined,
        LC_CTYPE: undefined,
        LC_MESSAGES: undefined,
        ...locale,
      };
      const { stdout } = await start([CLI, "--once", "-e", script], { env }).done;
      expect(stdout).toBe("чай 茶.txt,tea,en-US\nGrüße 茶.txt Grüße 茶.txt\n");
    },
  );
});

describeInBrowser("in a browser", () => {
  const { server, show } = useSdk();
  const serve = (type, bytes) => server.add((_, response) => response.setHeader("content-type", type).end(bytes));
  const META = "<meta charset=windows-1251>";

  test.each([
    ["text/plain; charset=ISO-8859-1", "\x80 \x93\xe9", "€ “é"],
    ['text/csv;charset="Shift_JIS"', "\x92\x83", "茶"],
    ["application/octet-stream; charset=euc-kr", "\x8c\x63", "똠"],
    ["text/html", `${META}\xf7\xe0\xe9`, `${META}чай`],
    ["text/plain; charset=utf-16le", "6\x83", "茶"],
    ["text/plain; charset=nonsense", "\xc3\xa9", "é"],
    ["text/plain", "\xc3\xa9", "é"],
    ["application/json", '"\xc3\xa9"', '"é"'],
  ])("a body of %s is read rightly by every call", async (type, bytes, text) => {
    const url = serve(type, Buffer.from(bytes, "latin1"));
    await show("");
    const [response, fetched] = await Promise.all([page.waitForResponse(url), page.fetch(url)]);
    const texts = [
      fetched.body,
      await response.text(),
      await (await page.request.get(url)).text(),
      await fetch.server(url),
      await fetch.browser(url),
    ];
    expect(texts).toEqual(Array(5).fill(text));
    expect((await response.body()).toString("latin1")).toBe(bytes);
    await page.route(url, async (route) => {
      const original = await route.fetch();
      await route.fulfill({ response: original, body: `${await original.text()}✓` });
    });
    expect((await page.fetch(url)).body).toBe(`${text}✓`);
  });

  /** The colours of a picture at these distances from its left edge, or if negative from its right one. */
  const coloursOf = async (picture, ...places) =>
    page.evaluate(
      async ([data, xs]) => {
        const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${data}`)).blob());
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        return xs.map((x) =>
          pen
            .getImageData(x < 0 ? image.width + x : x, 5, 1, 1)
            .data.slice(0, 3)
            .join(),
        );
      },
      [readFileSync(await picture, "base64"), places],
    );
  const [RED, LIME, BLUE] = ["255,0,0", "0,255,0", "0,0,255"];
  const BANDS = `<div style="display: flex; height: 50px"><b id=first style="width: 100px; background: red"></b>
    <b style="flex: 1; background: lime"></b><b id=last style="width: 100px; background: blue"></b></div>`;

  test("screenshots of a wide right-to-left page show the part that was meant", async () => {
    await show(`<html dir=rtl><body style="margin: 0; width: 4000px">${BANDS}`);
    expect(await coloursOf(page.screenshot(), 0, -1)).toEqual([LIME, RED]);
    const clip = { x: (await page.evaluate("innerWidth")) - 110, y: 0, width: 20, height: 20 };
    expect(await coloursOf(page.screenshot({ clip }), 0, -1)).toEqual([LIME, RED]);
    expect(await coloursOf(page.screenshot({ fullPage: true, mask: [page.locator("#first")] }), 0, -101, -1)).toEqual([
      BLUE,
      LIME,
      "255,0,255",
    ]);
    expect(await coloursOf(page.locator("#first").screenshot(), 0, -1)).toEqual([RED, RED]);
    expect(await coloursOf(page.locator("#last").screenshot(), 0, -1)).toEqual([BLUE, BLUE]);
    expect(await coloursOf(page.screenshot(), 0, -1)).toEqual([BLUE, LIME]);
  });

  test("on a phone too", async () => {
    await page.emulate({ device: "Pixel 7" });
    await show(
      `<html dir=rtl><meta name=viewport content="width=device-width, initial-scale=1"><body style="margin: 0; width: 3000px">${BANDS}`,
    );
    expect(await coloursOf(page.screenshot(), 0, -2)).toEqual([LIME, RED]);
    expect(await coloursOf(page.screenshot({ fullPage: true }), 2, -2)).toEqual([BLUE, RED]);
    expect(await coloursOf(page.locator("#last").screenshot(), 2, -2)).toEqual([BLUE, BLUE]);
  });

  test("a full-page screenshot shows the layout that there is, and leaves the scrollbars", async () => {
    await show(`<html dir=rtl><body style="margin: 0; height: 3000px">${BANDS}
      <div id=box style="height: 50px; overflow: auto"><p style="height: 90vh">a</div><iframe srcdoc="<p style='height: 900px'>" style="width: 50%"></iframe>`);
    await page.evaluate("scrollTo(0, 500)");
    const state = () =>
      page.evaluate(
        "[document.documentElement.clientWidth, box.clientWidth, frames[0].document.documentElement.clientWidth, scrollY, document.getAnimations().length]",
      );
    const before = await state();
    expect(await coloursOf(page.screenshot({ fullPage: true }), 0, -101, -100, -1)).toEqual([BLUE, LIME, RED, RED]);
    expect(await state()).toEqual(before);
  });
});
