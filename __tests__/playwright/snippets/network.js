// `get(url, init)` fetches in the page, and gives the body or "failed". `sent` gives what the server got of a request.
export const NETWORK = String.raw`
await page.route("**/a", (route) => route.fulfill({ json: { a: 1 } })); return get("/a")
await page.route("**/a", (route) => route.fulfill({ status: 201, contentType: "text/x", body: "b" })); return page.evaluate("fetch('/a').then((r) => [r.status, r.headers.get('content-type')])")
fs.writeFileSync(folder + "/a.css", "b"); await page.route("**/a", (route) => route.fulfill({ path: folder + "/a.css" })); return page.evaluate("fetch('/a').then((r) => r.headers.get('content-type'))")
await page.route("**/a", (route) => route.abort()); return get("/a")
await page.route("**/a", (route) => route.fulfill({ body: "mock" }), { times: 1 }); return [await get("/a"), await get("/a")]
await page.route("**/api/**/*.json", (route) => route.fulfill({ body: "mock" })); return [await get("/api/a.json"), await get("/api/b/a.json"), await get("/apia.json")]
await page.route("**/*.{png,jpg}", (route) => route.fulfill({ body: "mock" })); return [await get("/a.jpg"), await get("/a.gif")]
await page.route("**/a?b=*", (route) => route.fulfill({ body: "mock" })); return [await get("/a?b=1"), await get("/axb=1")]
await page.route(/\/a$/, (route) => route.fulfill({ body: "mock" })); return get("/a")
await page.route((url) => url.searchParams.has("b"), (route) => route.fulfill({ body: "mock" })); return [await get("/a?b"), await get("/a")]
await page.route("**/a", (route) => route.fulfill({ body: "old" })); await page.route("**/a", (route) => route.fulfill({ body: "new" })); return get("/a")
await page.route("**/a", (route) => route.fulfill({ body: "mock" })); await page.unroute("**/a"); return get("/a")
await page.route("**/a", (route) => route.fulfill({ json: 1 })); return get(elsewhere + "/a", { method: "PUT", headers: { authorization: "x" } })
await page.route("**/echo", (route, request) => route.continue({ headers: { ...request.headers(), a: "1", b: undefined } })); const { headers } = await sent({ headers: { b: "2" } }); return [headers.a, headers.b]
await page.route("**/echo", (route, request) => route.continue({ headers: { ...request.headers(), host: "a.test" } })); return base.endsWith((await sent()).headers.host)
await page.route("**/echo", (route) => route.continue({ method: "POST", postData: "b" })); const { method, body } = await sent(); return [method, body]
await page.route("**/echo", (route) => route.continue({ method: "POST", postData: { a: 1 } })); return (await sent()).body
await page.route("**/a", (route) => route.continue({ url: base + "/slow" })); return get("/a")
await page.route("**/echo", (route, request) => route.fallback({ headers: { ...request.headers(), a: "1" } })); return (await sent()).headers.a
await page.route("**/a", (route, request) => route.fulfill({ body: request.method() + request.postData() })); await page.route("**/a", (route) => route.fallback({ method: "PUT", postData: "b" })); return get("/a")
await page.route("**/zipped", async (route) => { const response = await route.fetch(); await route.fulfill({ response, json: { ...(await response.json()), m: 2 } }) }); return get("/zipped")
await page.route("**/echo", async (route) => route.fulfill({ response: await route.fetch() })); await get("/login"); const { body, headers } = await sent({ method: "POST", body: "b" }); return [body, headers.cookie.split("; ").toSorted()]
let asked; await page.route("**/slow", (route, request) => { asked = request.response(); return route.continue() }); await get("/slow"); return (await asked).status()
const request = page.waitForRequest("**/slow"); await page.evaluate("void fetch('/slow')"); return (await (await request).response()).status()
const request = page.waitForRequest("**/echo"); await sent({ method: "POST", body: '{"a":1}' }); const one = await request; return [one.method(), one.resourceType(), one.postDataJSON(), String(one.postDataBuffer()), one.isNavigationRequest()]
const request = page.waitForRequest("**/echo"); await page.evaluate("fetch('/echo', { method: 'POST', body: new URLSearchParams('a=1') })"); return (await request).postDataJSON()
const response = page.waitForResponse("**/zipped"); await get("/zipped"); const one = await response; return [one.status(), one.ok(), await one.json(), await one.headerValue("content-type"), await one.finished(), one.fromServiceWorker()]
const response = page.waitForResponse((one) => one.url().endsWith("redirected")); await get("/redirect"); return (await response).request().redirectedFrom().url().slice(-9)
const response = page.waitForResponse("**/slow"); await get("/slow"); return (await response).request().timing().responseStart > 0
const failed = page.waitForEvent("requestfailed"); await get("http://127.0.0.1:1/"); return (await failed).failure().errorText
await page.waitForResponse("**/never", { timeout: 200 })
await page.setExtraHTTPHeaders({ a: "1" }); return (await sent()).headers.a
const opened = page.waitForEvent("websocket"); const frames = []; page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(payload))); await page.evaluate((url) => new Promise((done) => (new WebSocket(url).onmessage = () => done())), base.replace("http", "ws")); await page.title(); return [(await opened).url().slice(0, 3), frames]
const response = await page.request.get(base + "/echo", { params: { a: 1 }, headers: { b: "2" } }); const { url, headers } = await response.json(); return [response.status(), response.ok(), url, headers.b]
const { body, headers } = await (await page.request.post(base + "/echo", { data: { a: 1 } })).json(); return [body, headers["content-type"]]
const { body, headers } = await (await page.request.put(base + "/echo", { form: { a: "b c" } })).json(); return [body, headers["content-type"]]
const { body } = await (await page.request.post(base + "/echo", { multipart: { f: { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("abc") } } })).json(); return /filename="a.txt"[^]*abc/.test(body)
await get("/login"); return (await (await page.request.get(base + "/echo")).json()).headers.cookie
await page.request.get(base + "/login"); return [await page.evaluate("document.cookie"), (await sent()).headers.cookie]
const response = await page.request.post(base + "/redirect"); return [response.url().slice(-10), (await response.json()).method]
return (await page.request.get(base + "/redirect", { maxRedirects: 0 })).status()
await page.request.get(base + "/missing", { failOnStatusCode: true })
await page.request.get(base + "/slow", { timeout: 20 }); return "came"
await (page.grantPermissions ? page : page.context()).grantPermissions(["clipboard-read", "clipboard-write"]); return page.evaluate("navigator.clipboard.writeText('a').then(() => navigator.clipboard.readText())")
await page.context().clearCookies()
await page.routeFromHAR("a.har")
`
  .trim()
  .split("\n");
