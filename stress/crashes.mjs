// The browser or the keeper is killed at random moments, while three agents work through a proxy.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { LAUNCHER, start } from "../__tests__/support/process.js";

const KILLS = Number(process.env.KILLS ?? 200);
const AGENTS = [
  { name: "ada", isolated: false },
  { name: "bob", isolated: true },
  { name: "cyd", isolated: true },
];
const PLAN = fc.record({ victim: fc.constantFrom("keeper", "browser"), afterMs: fc.nat(3000) });

const ego = (...args) => start(args, { node: LAUNCHER }).done;

/** One server is the proxy and the site. A request that names no host has not come through the proxy. */
async function openShop() {
  const seen = { orders: [], direct: [] };
  const server = createServer((request, response) => {
    if (!request.url.startsWith("http")) seen.direct.push(request.url);
    const { pathname, searchParams } = new URL(request.url, "http://direct");
    if (request.method === "POST" && pathname === "/placed") seen.orders.push(searchParams.get("order"));
    if (pathname === "/login") response.setHeader("set-cookie", `user=${searchParams.get("user")}`);
    const form = `<form method=post action="/placed?order=${searchParams.get("next")}"><button>Order</button></form>`;
    response.setHeader("content-type", "text/html").end(`<p>${request.headers.cookie}</p>${form}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, seen, origin: `http://127.0.0.1:${server.address().port}` };
}

function kill(victim) {
  try {
    const log = readFileSync(`${process.env.EGO_NATIVE_HOME}/ego-native-${process.getuid()}/default.log`, "utf8");
    const keeper = /process (\d+)/.exec(log)[1];
    const browser = execFileSync("pgrep", ["-P", keeper, "-f", "remote-debugging-pipe"], { encoding: "utf8" });
    return process.kill(parseInt(victim === "keeper" ? keeper : browser), "SIGKILL");
  } catch {
    // None runs just now.
    return false;
  }
}

export async function run(seed) {
  const { server, seen, origin } = await openShop();
  const enter = ({ name, isolated }) => `await taskSpace("${name}", { isolated: ${isolated} });`;
  const killing = new AbortController();
  const counts = { whole: 0, cut: 0, restored: 0 };

  async function work(agent) {
    for (let round = 0, isLast = false; !isLast; round++) {
      isLast = killing.signal.aborted && (await sleep(3000, true));
      const script = `${enter(agent)} await page.goto("${origin}/cart?next=${agent.name}-${round}");
        console.log(await page.innerText("p"), await page.evaluate("localStorage.token")); await page.click("button")`;
      const { stdout, stderr, code } = await ego("--timeout", "90s", "-e", script);
      assert.ok(["", `user=${agent.name} ${agent.name}\n`].includes(stdout), `${agent.name} is signed in as ${stdout}`);
      assert.ok(code === 0 || (code === 1 && !isLast), `a round ended with ${code}: ${stderr}`);
      counts[code === 0 ? "whole" : "cut"]++;
      counts.restored += Number(stderr.includes("restored"));
    }
  }

  async function killAtRandom() {
    for (const { victim, afterMs } of fc.sample(PLAN, { seed, numRuns: KILLS, unbiased: true })) {
      await sleep(afterMs);
      while (!killing.signal.aborted && !kill(victim)) await sleep(100);
      if (killing.signal.aborted) return;
    }
    killing.abort();
  }

  try {
    for (const agent of AGENTS) {
      const signIn = `await page.goto("${origin}/login?user=${agent.name}"); await page.evaluate("localStorage.token = '${agent.name}'")`;
      assert.equal((await ego("--proxy", origin, "-e", enter(agent) + signIn)).code, 0);
    }
    await Promise.all([killAtRandom(), ...AGENTS.map(work)]);
  } finally {
    killing.abort();
    await ego("forget");
    server.close().closeAllConnections();
  }
  assert.deepEqual(seen.direct, [], "requests went past the proxy");
  assert.equal(new Set(seen.orders).size, seen.orders.length, "a form was sent twice");
  assert.ok(counts.restored > KILLS / 4 && seen.orders.length > 3, "too little work was done between the kills");
  return `${KILLS} kills cut ${counts.cut} rounds; ${counts.whole} were whole, and ${seen.orders.length} forms arrived once`;
}
