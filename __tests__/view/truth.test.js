// What the view shows of a write, of the agent's place, and of what a browser would ask outside the page.
import { describe, expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { place, useView } from "../support/view.js";

const site = useSite();
const keeper = useKeeper();
const { watch, openView } = useView(site, keeper);

test("the picture follows switchTab, and a running step has its target and no old pointer", async () => {
  const { view, agent, titled, name } = await watch("<title>First</title><button>Go</button>");
  await agent(`await browser.openOrReuseTab("${site.add("<title>Second</title><button>On</button>")}"); return 0`);
  const input = `await page.click("button"); await browser.switchTab((await browser.listTabs()).find(({ title }) => title === "First").targetId);
    console.warn("switched"); await new Promise((resolve) => setTimeout(resolve, 2500)); await page.click("button"); await page.click("#later", { timeout: 60000 })`;
  const running = keeper.begin(["--space", name], { input });
  await running.heard("switched");
  await titled("First");
  expect(await view.locator("#timeline").innerText()).not.toContain('"Go"');
  await view.locator("#timeline .step", { hasText: "click #later" }).waitFor();
  await view.locator("#pointer").waitFor({ state: "hidden" });
  running.child.kill();
  await view.locator("#spaces").getByText("ended by a signal").waitFor();
});

test("it says so when it leaves a space that has closed", async () => {
  for (const space of ["stays", "goes"]) await keeper.command(["--space", space, "open", site.add("x")]);
  const { view } = await openView([]);
  await view.locator("#spaces [aria-current=true]", { hasText: "goes" }).waitFor();
  await keeper.command(["close", "goes"]);
  await view.getByText("“goes” has closed. This is “stays”.").waitFor();
  await keeper.command(["close", "stays"]);
});

describe("with control", () => {
  test("each download from a link to a new tab arrives", async () => {
    const { view, press, click } = await watch(
      `<a target=_blank href="${site.addFile("a.txt", "tea")}" ${place(0, 0)}>Get</a>`,
    );
    await press("Take over");
    for (let count = 0; count < 8; count++) {
      await expect.poll(() => view.locator("#tabs button").count()).toBe(1);
      await view.waitForSelector("#screen.drawn");
      const arriving = view.waitForEvent("download");
      await click(50, 10);
      expect((await arriving).suggestedFilename()).toBe("a.txt");
    }
  });

  test("reload asks before it sends a form again, and a name under localhost is HTTP", async () => {
    let posts = 0;
    const action = site.add((_, response) =>
      response.setHeader("content-type", "text/html").end(`<title>Order ${++posts}</title>`),
    );
    const { view, press, click, titled } = await watch(
      `<form method=post action=${action}><button ${place(0, 0)}>Go</button></form>`,
    );
    await press("Take over");
    await click(50, 10);
    await titled("Order 1");
    for (const answer of ["Cancel", "Send again"]) {
      await view.getByRole("button", { name: "Reload" }).click();
      await view.getByRole("button", { name: answer }).click();
    }
    await titled("Order 2");
    await view
      .getByLabel("Address")
      .fill(site.add("<title>Local</title>").replace("http://127.0.0.1", "shop.localhost"));
    await view.keyboard.press("Enter");
    await titled("Local");
    expect(posts).toBe(2);
  });

  test("a frame's basic authentication has a box, which comes back after Cancel", async () => {
    const frame = site.add(({ headers }, response) =>
      headers.authorization
        ? response
            .setHeader("content-type", "text/html")
            .end(`<script>top.document.title = "In as ${atob(headers.authorization.slice(6)).split(":")[0]}"</script>`)
        : response.writeHead(401, { "www-authenticate": 'Basic realm="r"' }).end(),
    );
    const page = site.add(
      `<title>Outer</title><button ${place(0, 0)} onclick="document.title = 'Alive'">Go</button><iframe src=${frame} ${place(0, 100)}></iframe>`,
    );
    const { view, press, click, titled } = await watch("x");
    await press("Take over");
    await view.getByLabel("Address").fill(page);
    await view.keyboard.press("Enter");
    await view.getByRole("button", { name: "Cancel" }).click();
    await expect.poll(() => click(50, 10).then(() => view.locator("#tabs").innerText())).toContain("Alive");
    await view.getByRole("button", { name: "Reload" }).click();
    await view.getByLabel("Name").fill("ada");
    await view.getByLabel("Password").fill("s3cret-word");
    await view.keyboard.press("Enter");
    await titled("In as ada");
  });

  test("so has a frame that comes after the page has loaded", async () => {
    const frame = site.add(({ headers }, response) =>
      headers.authorization === `Basic ${btoa("ada:late-word")}`
        ? response.setHeader("content-type", "text/html").end('<script>top.postMessage("Inside", "*")</script>')
        : response.writeHead(401, { "www-authenticate": 'Basic realm="late"' }).end(),
    );
    const { view, press, click, titled } = await watch(
      `<button ${place(0, 0)} onclick="late.src = '${frame}'">Go</button>
      <iframe id=late ${place(0, 100)}></iframe><script>onmessage = ({ data }) => (document.title = data)</script>`,
    );
    await press("Take over");
    await click(50, 10);
    await view.getByLabel("Name").fill("ada");
    await view.getByLabel("Password").fill("late-word");
    await view.keyboard.press("Enter");
    await titled("Inside");
  });

  test("Enter answers an alert, a prompt's text is selected, and a closed shadow root's list and a file's kind are offered", async () => {
    const { view, press, click, titled } =
      await watch(`<button ${place(0, 0)} onclick="alert('Hi'); document.title = prompt('Name?', 'old')">Ask</button>
      <div id=host ${place(0, 100)}></div><input type=file accept=".csv" ${place(0, 200)}><input type=file webkitdirectory ${place(0, 300)}>
      <script>host.attachShadow({ mode: "closed" }).innerHTML = '<select style="width:200px;height:40px" onchange="document.title = value"><option>Assam<option>Sencha</select>'</script>`);
    await press("Take over");
    await click(50, 20);
    await view.getByText("Hi", { exact: true }).waitFor();
    await view.keyboard.press("Enter");
    await view.getByLabel("Answer").waitFor();
    await view.keyboard.type("new");
    await view.keyboard.press("Enter");
    await expect.poll(() => view.locator("#tabs span").innerText()).toBe("new");
    await click(50, 120);
    await view.getByRole("option", { name: "Sencha" }).click();
    await titled("Sencha");
    await click(30, 210);
    expect(await view.getByLabel("Files").getAttribute("accept")).toBe(".csv");
    await view.getByRole("button", { name: "Cancel" }).click();
    await click(30, 310);
    await view.getByText("asks for a folder").waitFor();
  });
});

describe("an approval", () => {
  const asking = async (html, options) => {
    await keeper.command(["stop"]);
    return watch(html, options, ["--writes=ask"]);
  };
  const fieldsIn = async (view) => {
    await view.locator("#calls dd").first().waitFor();
    const texts = await view.locator("#calls dl > *").allInnerTexts();
    await view.getByRole("button", { name: "Refuse" }).click();
    await view.locator("#calls dl").waitFor({ state: "detached" });
    return texts;
  };

  test("shows each field as it is sent, what was filled in first, and its answers together on a phone", async () => {
    const hidden = Array.from({ length: 14 }, (_, at) => `<input type=hidden name=h${at} value=${at}>`).join("");
    const { view, agent } = await asking(`<form method=post>${hidden}<input name=amount><button>Pay</button></form>`, {
      viewport: { width: 390, height: 780 },
    });
    const send = (body) =>
      agent(
        `await page.evaluate(() => void fetch("/pay", { method: "POST", body: ${body} }).catch(() => {})); return 0`,
      );
    await send(`'{"id":9007199254740993,"note":"' + "é\\\\n".repeat(40000) + '","amount":5}'`);
    expect(await fieldsIn(view)).toEqual([
      "id",
      "9007199254740993",
      "note",
      expect.stringContaining("bytes in all"),
      "amount",
      "5",
    ]);
    await send(`'{"to":[{"role":"user","role":"admin"}]}'`);
    expect(await fieldsIn(view)).toEqual(["to.0.role", "user", "to.0.role", "admin"]);
    await send('new URLSearchParams({ long: "é".repeat(84000), amount: 6 })');
    expect((await fieldsIn(view)).slice(2)).toEqual(["amount", "6"]);
    await send(
      '[["scan", new Blob([new Uint8Array(200000)])], ["amount", "7"]].reduce((data, pair) => (data.append(...pair), data), new FormData())',
    );
    expect(await fieldsIn(view)).toEqual(["scan", "the file blob", "amount", "7"]);
    await agent('await page.do("fill input 250; click Pay"); return 0');
    await view.getByText("15 fields").waitFor();
    const [refuse, approve] = await Promise.all(
      ["Refuse", "Approve"].map((name) => view.getByRole("button", { name }).boundingBox()),
    );
    expect(refuse.y).toBe(approve.y);
    expect((await fieldsIn(view)).slice(0, 2)).toEqual(["amount", "250"]);
  });

  test.each([
    ["Approve", "", true, /POST \/paid 201, once the user had approved it/],
    ["Refuse", "", true, /the user refused it/],
    ["Approve", "target=_blank", false, /POST \/paid 201, once the user had approved it/],
    ["Refuse", "target=_blank", false, /the user refused it/],
  ])("is told to the agent and the log: %s, of a form with %j", async (answer, target, takesOver, told) => {
    site.add((_, response) => response.writeHead(201, { "content-type": "text/html" }).end("Paid"), "/paid");
    const { view, agent, press, name } = await asking(
      `<form method=post action=/paid ${target}><button>Pay</button></form>`,
    );
    const logged = async () => (await keeper.command(["log", name])).stdout;
    expect(await agent('return page.do("click Pay")')).toContain("POST /paid is waiting for approval");
    expect(await logged()).toContain("POST /paid waits for approval");
    if (takesOver) await press("Take over");
    await view.getByRole("button", { name: answer }).click();
    await expect.poll(logged).toMatch(told);
    expect((await logged()).includes("(failed)")).toBe(answer === "Refuse");
    if (takesOver) await press("Give back");
    expect(await agent("return page.look()")).toMatch(told);
    expect(await logged()).not.toContain("waits for approval");
    expect(await agent("return page.look()")).not.toContain("still loading");
  });

  test("that the page gives up is told as not sent, and counts as no write", async () => {
    const { agent, name } = await asking(`<script>const abandoning = new AbortController()</script>
      <button onclick="fetch('/paid', { method: 'POST', signal: abandoning.signal }).catch(() => {})">Pay</button>`);
    expect(await agent('return page.do("click Pay")')).toContain("waiting for approval");
    await agent('await page.evaluate("abandoning.abort()"); return 0');
    const logged = async () => JSON.parse((await keeper.command(["log", name, "--json"])).stdout);
    await expect
      .poll(async () => (await logged()).flatMap(({ caused }) => caused).filter((told) => told.includes("POST")))
      .toEqual(["POST /paid was not sent: the page gave it up before it was approved"]);
    expect((await keeper.command(["log", name])).stdout).toContain("(failed)");
  });
});
