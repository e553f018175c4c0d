// A small shop for routines: a form that saves by fetch, and a list whose rows are edited by a form and a redirect.
import { text } from "node:stream/consumers";

const escaped = (value) => value.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export function openShop(site) {
  const shop = { orders: [], stock: new Map(), answer: () => [201], button: "Save", flash: "", delayMs: 0 };
  const html = (response, body) => response.setHeader("content-type", "text/html; charset=utf-8").end(body);
  site.add(
    (_, response) =>
      html(
        response,
        `<label>Article <input id=a></label><label>Count <input id=c></label><button>${shop.button}</button><p role=status></p>
        <script>document.querySelector("button").onclick = async () => {
          const answer = await fetch("/orders", { method: "POST", body: JSON.stringify([a.value, c.value]) });
          document.querySelector("p").textContent = await answer.text();
        }</script>`,
      ),
    "/new",
  );
  site.add(async (request, response) => {
    const order = JSON.parse(await text(request));
    const [status, refusal] = shop.answer(order);
    if (!refusal) shop.orders.push(order);
    setTimeout(() => response.writeHead(status).end(refusal ?? `Order ${shop.orders.length + 40} saved`), shop.delayMs);
  }, "/orders");
  site.add((_, response) => {
    const rows = [...shop.stock].map(
      ([name, town]) =>
        `<tr><td>${escaped(name)}<td>${town}<td><a href="/edit?name=${encodeURIComponent(name)}">Edit</a>`,
    );
    html(
      response,
      `<p class=flash role=status>${shop.flash}</p><table><tr><th>Name<th>Town<th>${rows.join("")}</table>`,
    );
    shop.flash = "";
  }, "/stock");
  site.add(async (request, response) => {
    const name = new URL(request.url, site.origin).searchParams.get("name");
    if (request.method === "GET")
      return html(
        response,
        `<form method=post onsubmit="return confirm('Sure?')"><label>Town <select name=town><option>Oslo<option>Rome<option>Lima</select></label><button>Save</button></form>`,
      );
    shop.stock.set(name, new URLSearchParams(await text(request)).get("town"));
    shop.flash = `${escaped(name)} was changed at ${new Date().toISOString()}.`;
    return response.writeHead(303, { location: "/stock" }).end();
  }, "/edit");
  return shop;
}
