// The small site that the examples drive. `node examples/site.mjs` serves it on port 3000.
import { once } from "node:events";
import { createServer } from "node:http";

const ISSUES = ["Login bug on Safari", "Add a dark theme", "Export bug: empty CSV"];
const escape = (text) => text.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const PAGES = {
  "/": () => `<title>Tea shop</title><a href="/orders">Your orders</a><h1>Order tea</h1>
    <form action="/thanks">
      <label>Name <input name="name"></label>
      <label>Tea <select name="tea"><option>Assam<option>Sencha</select></label>
      <label><input type="checkbox" name="gift"> Gift wrap</label>
      <button data-action="submit">Order</button>
    </form>`,
  "/thanks": (query) =>
    `<title>Thanks</title><h1>Thanks, ${escape(query.get("name") || "guest")}</h1><p>${escape(query.get("tea") ?? "")} is on its way.`,
  "/orders": (_, isSignedIn) =>
    isSignedIn
      ? `<title>Orders</title><table><tr><th>Tea<th>Tins<tr><td>Assam<td>2<tr><td>Sencha<td>5</table>`
      : `<title>Sign in</title><button onclick="document.cookie = 'user=ada'; location.reload()">Sign in with a passkey</button>`,
  "/login": (query) =>
    query.has("name")
      ? `<title>Welcome</title><h1>Welcome, ${escape(query.get("name"))}</h1>`
      : `<title>Your account</title><form><label>Name <input name="name"></label>
        <label>Password <input type="password"></label><button>Sign in</button></form>`,
  "/admin": (query) =>
    query.has("user")
      ? `<title>Orders</title><table><tr><th>Tea<th>Tins<th><tr><td>Assam<td>2<td><a href="/admin/order?tea=Assam">Edit</a>
        <tr><td>Sencha<td>5<td><a href="/admin/order?tea=Sencha">Edit</a></table>`
      : `<title>Staff</title><form><label>Username <input name="user"></label></form>`,
  "/admin/order": (query) =>
    query.has("tins")
      ? `<title>Saved</title><p>${escape(query.get("tins"))} tins go by ${escape(query.get("shipping") ?? "")}.`
      : `<title>Order</title><h1>${escape(query.get("tea") ?? "")}</h1><form><label>Tins <input name="tins"></label>
        <label>Shipping <select name="shipping"><option>Post<option>Express</select></label><button>Update</button></form>`,
  "/broken": () => `<title>Stock</title><h1>Stock</h1><script>fetch("/api/stock")</script>
    <script>document.querySelector("#count").textContent = 3</script>`,
  "/issues": (query) => `<title>Issues</title><form><input name="q" aria-label="Search issues"></form>
    <ul>${ISSUES.filter((title) => title.includes(query.get("q") ?? ""))
      .map((title) => `<li>${title}`)
      .join("")}</ul>`,
  // Makes `count` requests, and logs as many messages.
  "/busy": (query) => `<title>Busy</title><script type="module">
    let next = 0;
    async function work() {
      while (next < ${Number(query.get("count"))}) console.log("item", await (await fetch("/item?n=" + next++)).json());
    }
    await Promise.all(Array.from({ length: 6 }, work));
    console.info("finished");
  </script>`,
};

export async function openSite(port = 0) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://site");
    if (pathname === "/favicon.ico") return response.writeHead(204).end();
    if (pathname === "/item")
      return response.setHeader("content-type", "application/json").end(JSON.stringify({ n: searchParams.get("n") }));
    const html = PAGES[pathname]?.(searchParams, request.headers.cookie?.includes("user="));
    response
      .writeHead(html ? 200 : 404, { "content-type": "text/html; charset=utf-8" })
      .end(`<!doctype html>${html ?? "Not found"}`);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

if (process.argv[1] === import.meta.filename)
  console.log(`Serving ${(await openSite(Number(process.env.PORT ?? 3000))).origin}`);
