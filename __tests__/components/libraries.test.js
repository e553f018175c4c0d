// Each widget of real component libraries is set by one call, and checked against the component's own value.
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { serveApp } from "../support/components.js";
import { useSdk, watchNotices } from "../support/sdk.js";
import { CROWD, PEOPLE } from "./apps/data.js";

const byRole = (role, name) => () => page.getByRole(role, { name: new RegExp(`^${name}`) });
const byLabel = (name) => () => page.getByLabel(name, { exact: true });
const USUAL = {
  fruit: byRole("combobox", "Fruit"),
  basket: byRole("combobox", "Basket"),
  town: byRole("combobox", "Town"),
  due: byLabel("Due"),
  volume: byRole("slider", "Volume"),
  alerts: byRole("switch", "Alerts"),
};
const bySelector = (selector) => () => page.locator(selector);
/** A library lacks the widgets that are not named, or are null. */
const LIBRARIES = {
  "antd.jsx": { ...USUAL, far: byLabel("Far"), next: "[aria-label='Next Page']", crowd: {} },
  "mui.jsx": {
    ...USUAL,
    due: byRole("group", "Due"),
    next: "#people [aria-label='Go to next page']",
    crowd: { next: "#crowd [aria-label='Go to next page']" },
  },
  "element-plus.js": {
    ...USUAL,
    town: byRole("textbox", "Town"),
    far: byRole("combobox", "Far"),
    due: byRole("combobox", "Due"),
    next: ".btn-next",
    crowd: {},
  },
  "mantine.jsx": { ...USUAL, next: "#people button:last-child" },
  "radix.jsx": { ...USUAL, basket: byRole("button", "Basket"), town: null, due: null },
  "shoelace.js": {
    ...USUAL,
    town: null,
    due: bySelector("#date"),
    basket: bySelector("#fruits"),
    alerts: bySelector("#alerts"),
  },
  "select2.js": {
    fruit: bySelector("#fruit + * [role=combobox]"),
    basket: bySelector("#fruits + *"),
    town: bySelector("#town"),
  },
};

const valueOf = (name) => page.evaluate((key) => JSON.parse(JSON.stringify(window.values))[key], name);
const asRows = (people) => people.map(({ name, age }) => ({ Name: name, Age: String(age) }));

describeInBrowser("component libraries", () => {
  const { server } = useSdk();

  describe.each(Object.entries(LIBRARIES))(
    "%s",
    (file, { fruit, basket, town, far, due, volume, alerts, next, crowd }) => {
      let url;
      beforeAll(async () => void (url = await serveApp(server, file)));
      beforeEach(async () => {
        await page.goto(url);
        await fruit().waitFor();
      });

      test("a select takes the whole label, again and again", async () => {
        for (const label of ["Grape", "Grape", "Grapefruit"]) {
          expect(await fruit().selectOption(label)).toEqual([label]);
          expect(await valueOf("fruit")).toBe(label);
        }
      });

      test("without a match it lists the options, and stays closed and unchanged", async () => {
        await expect(fruit().selectOption("Grap")).rejects.toThrow(/no option "Grap" among \["Apple",.*"Lemon"\]/);
        expect(await valueOf("fruit")).toBe("Apple");
        await expect.poll(() => page.locator("[aria-expanded=true]").count()).toBe(0);
      });

      test("a multi-select holds exactly what is given", async () => {
        await basket().selectOption(["Banana", "Lemon"]);
        expect((await valueOf("fruits")).toSorted()).toEqual(["Banana", "Lemon"]);
        await expect(basket().selectOption(["Apple", "Kiwi"])).rejects.toThrow(/no option "Kiwi"/);
        await basket().selectOption(["Lemon", "Grape"]);
        expect((await valueOf("fruits")).toSorted()).toEqual(["Grape", "Lemon"]);
        await basket().selectOption([]);
        expect(await valueOf("fruits")).toEqual([]);
      });

      test.runIf(town)("an autocomplete", async () => {
        for (const label of ["Town 321", "Town 32"]) {
          await town().selectOption(label);
          expect(await valueOf("town")).toBe(label);
        }
      });

      test.runIf(far)("a virtual list without a filter", async () => {
        await far().selectOption("Town 222");
        expect(await valueOf("far")).toBe("Town 222");
      });

      test.runIf(due)("a date, and then the field that its calendar would cover", async () => {
        const notices = watchNotices();
        await due().fill("2027-03-15");
        await expect.poll(() => valueOf("date"), { timeout: 5000 }).toBe("2027-03-15");
        await volume().fill("11");
        expect(notices()).toBe("");
      });

      test.runIf(volume)("a slider", async () => {
        expect(await page.snapshot({ compact: true })).toMatch(/slider.*max=500/);
        for (const value of [337, 335, 500, 0]) {
          await volume().fill(String(value));
          expect(await valueOf("volume")).toBe(value);
        }
        await expect(volume().fill("501")).rejects.toThrow("does not accept that value");
      });

      test.runIf(alerts)("a switch", async () => {
        for (const isOn of [true, true, false]) {
          await alerts().setChecked(isOn);
          expect([await valueOf("alerts"), await alerts().isChecked()]).toEqual([isOn, isOn]);
        }
      });

      test.runIf(next)("a table with pages", async () => {
        const notices = watchNotices();
        expect(await page.locator("#people").rows({ next })).toEqual(asRows(PEOPLE));
        expect(notices()).toBe("");
      });

      test.runIf(crowd)("a virtual table", async () => {
        expect(await page.locator("#crowd").rows({ scroll: true, ...crowd })).toEqual(asRows(CROWD));
      });

      test.runIf(file === "select2.js")(
        "a mask takes a fill and keys, and says nothing when they are right",
        async () => {
          const notices = watchNotices();
          await page.getByLabel("Phone").pressSequentially("5550143210");
          expect(await valueOf("phone")).toBe("15550143210");
          await page.getByLabel("Phone").fill("2025550199");
          await page.getByLabel("Price").fill("1234.5");
          expect([await valueOf("phone"), await valueOf("price"), notices()]).toEqual(["12025550199", 1234.5, ""]);
        },
      );
    },
  );
});
