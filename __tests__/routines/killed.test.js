// A run of many rows is killed again and again, and the server still has each row once.
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { openShop } from "./shop.js";

const site = useSite();
const { command, begin, killKeeper } = useKeeper();
const skus = Array.from({ length: 200 }, (_, at) => `S-${at}`);
const cwd = folderWith({ "all.csv": `sku\n${skus.join("\n")}`, "two.csv": "sku\nA\nB" });
const each = (file) => ["--space=o", "repeat", "add", "--each", file];
let shop;

beforeAll(async () => {
  shop = openShop(site);
  await command(["--space=o", "do", `open ${site.origin}/new; fill Article TEA-7; click Save`]);
  await command(["learn", "o", "add", "sku=TEA-7"]);
});

test("by SIGKILL at seeded points", { timeout: 400_000 }, async () => {
  let seed = 36;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  shop.orders = [];
  for (let kills = 0; kills < 14; kills++) {
    let resolve;
    const reached = new Promise((done) => (resolve = done));
    const goal = shop.orders.length + 1 + Math.floor(random() * 12);
    shop.answer = () => (shop.orders.length + 1 >= goal && resolve(), [201]);
    const running = begin(each("all.csv"), { cwd });
    await Promise.race([reached, running.done]);
    // Every other kill falls between a write and its answer.
    if (kills % 2 === 1) await sleep(random() * 300);
    running.child.kill("SIGKILL");
    expect(await running.done).toMatchObject({ code: null });
  }
  expect(await command(each("all.csv"), { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/200 of 200 rows done/),
  });
  expect(shop.orders.map(([sku]) => sku)).toEqual(skus);
});

test("with its keeper, after which the row is in doubt and is not sent again", async () => {
  Object.assign(shop, { orders: [], delayMs: 2000, answer: () => [201] });
  const running = begin(each("two.csv"), { cwd });
  await expect.poll(() => shop.orders.length, { interval: 10, timeout: 30_000 }).toBe(1);
  running.child.kill("SIGKILL");
  await killKeeper();
  await running.done;
  shop.delayMs = 0;
  expect(await command(each("two.csv"), { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/row 2 "A" is in doubt/),
  });
  expect(shop.orders.map(([sku]) => sku)).toEqual(["A", "B"]);
});
