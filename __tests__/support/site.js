import { once } from "node:events";
import { createServer } from "node:http";

/** Serves pages on loopback. `localhost` is another site than `127.0.0.1`, and so another process. */
export async function openSite() {
  const routes = new Map();
  const server = createServer((request, response) => {
    const route = routes.get(request.url.split("?")[0]);
    if (typeof route === "function") return route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { "content-type": "text/html; charset=utf-8" });
    response.end(route === undefined ? "not found" : `<!doctype html>${route}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  /** Takes HTML or a request handler, and returns its URL. */
  function add(route, path = `/${routes.size}`) {
    routes.set(path, route);
    return origin + path;
  }
  return {
    origin,
    server,
    add,
    addElsewhere: (route) => add(route).replace("127.0.0.1", "localhost"),
    addLate: (html, ms) =>
      add((_, response) => setTimeout(() => response.setHeader("content-type", "text/html").end(html), ms)),
    addFile: (name, content) =>
      add((_, response) => response.setHeader("content-disposition", `attachment; filename="${name}"`).end(content)),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
