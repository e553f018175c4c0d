// From a key in the live view until its effect is in the view's picture, in milliseconds.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { finish, median, size } from "../measure.mjs";
import { CLIENTS } from "./clients.mjs";
import { TOOLS } from "./tools.mjs";

const tool = TOOLS.native();
await tool.script(
  `await page.setContent("<body onkeydown='style.background = style.background ? null : \`black\`'>"); await taskSpaces.handOff()`,
);
const { page, close } = await CLIENTS["Playwright library"]();
await page.goto(
  execFileSync(fileURLToPath(new URL("../../dist/ego-native", import.meta.url)), ["view"], { encoding: "utf8" }),
);
await page.locator(".drawn #picture").click();
await page.evaluate(() => {
  const context = document.querySelector("canvas").getContext("2d");
  const { drawImage } = context;
  window.times = [];
  addEventListener("keydown", ({ timeStamp }) => {
    const isDark = () => context.getImageData(99, 99, 1, 1).data[0] < 128;
    const wasDark = window.times.length % 2 === 1;
    context.drawImage = (...args) => {
      drawImage.apply(context, args);
      if (isDark() === wasDark) return;
      window.times.push(performance.now() - timeStamp);
      context.drawImage = drawImage;
    };
  });
});
for (let press = 1; press <= size; press++) {
  await page.waitForTimeout(300);
  await page.keyboard.press("x");
  await page.waitForFunction((count) => window.times.length === count, press, { polling: 200 });
}
finish({ ms: median(await page.evaluate(() => window.times)) });
await close();
await tool.stop();
