import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";

describeInBrowser("permissions", () => {
  const site = useSite();
  const { ask } = useKeeper();
  const GRANTED = `page.evaluate(async () => {
    const names = ["camera", "geolocation", "microphone"];
    const states = await Promise.all(names.map((name) => navigator.permissions.query({ name })));
    return names.filter((_, at) => states[at].state === "granted").join();
  })`;

  test("a script's grants add to another's, and end without taking those along", async () => {
    const held = [];
    const [url, gate] = [site.add(""), site.add((_, response) => held.push(response))];
    const first = ask(`await taskSpace("first"); await page.goto("${url}");
      await page.emulate({ geolocation: { latitude: 1, longitude: 2 } });
      await page.grantPermissions(["camera"]); await fetch("${gate}"); return ${GRANTED}`);
    await expect.poll(() => held).toHaveLength(1);
    const second = `const task = await taskSpace("second"); await page.goto("${url}");
      const grant = () => task.grantPermissions(["microphone"], { origin: "${url}" });
      await grant(); const both = await ${GRANTED};
      await task.clearPermissions(); const cleared = await ${GRANTED};
      await grant(); return [both, cleared]`;
    expect(await ask(second)).toEqual(["camera,geolocation,microphone", "camera,geolocation"]);
    await ask("return 0");
    held[0].end();
    expect(await first).toBe("camera,geolocation");
    await expect.poll(() => ask(`await taskSpace("first"); return ${GRANTED}`)).toBe("geolocation");
  });
});
