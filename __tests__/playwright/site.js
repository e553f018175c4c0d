// The pages and endpoints that the snippets use.
import { gzipSync } from "node:zlib";
import { createHash } from "node:crypto";

export const SHOP = `<meta charset="utf-8"><title>Fruit shop</title>
<style>.hidden { display: none } #tip { display: none } #help:hover + #tip { display: block } @media print { h1 { color: rgb(1, 2, 3) } }</style>
<h1 id="top">Fruit shop</h1><h2 id="sub">Fresh   today</h2>
<nav aria-label="Main"><a id="home" href="/shop">Home</a> <a id="next" href="/other" title="Go on">Next &gt;&gt; page</a></nav>
<ul id="list">
  <li id="apple" class="item ripe" data-testid="apple">Apple <b id="price">$1</b> <button id="buy-apple">Buy now</button></li>
  <li id="pear" class="item" data-test-id="pear">Pear <i id="out">Sold Out</i> <button id="buy-pear" disabled>Buy</button></li>
  <li id="plum" class="item hidden">Plum <button id="buy-plum">Buy</button></li>
</ul>
<div id="card"><span id="outer">one</span><div id="box"><span id="inner">two (2)</span></div></div>
<p id="after">Water&shy;melon</p><p id="later">It's "fine"</p>
<form id="form" onsubmit="event.preventDefault(); log.push('submit')">
  <label for="name">Your name</label><input id="name" placeholder="First and last" value="Ada">
  <label>Notes <textarea id="notes"></textarea></label>
  <input id="age" type="number" aria-label="Age" aria-describedby="hint"><small id="hint">In years</small>
  <input id="code" readonly value="X1"><input id="day" type="date"><input id="file" type="file" multiple>
  <label><input id="terms" type="checkbox"> Terms</label><label><input id="news" type="checkbox" checked> News</label>
  <label><input id="small" type="radio" name="size"> Small</label><label><input id="large" type="radio" name="size" checked> Large</label>
  <select id="color" aria-label="Color"><option value="r">Red<option value="g">Green<option value="b">Blue</select>
  <select id="many" multiple><option>a<option>b<option>c</select>
  <button id="send">Send</button>
</form>
<button id="menu" aria-expanded="false">Menu</button><button id="bold" aria-pressed="true">Bold</button>
<button id="owner" aria-owns="owned">Save</button> <span id="owned">draft</span>
<button id="referring"></button><span id="referred">By reference</span>
<img id="logo" alt="Shop logo" width="20" height="20"><div id="editor" contenteditable>Text</div><div id="empty"></div>
<span id="help">Help</span><span id="tip">A tip</span><div id="host"></div>
<div id="drag" draggable="true">Drag</div><div id="drop" ondragover="event.preventDefault()" ondrop="log.push('dropped')">Drop</div>
<iframe id="frame" srcdoc="<button id=framed>Inside</button>"></iframe><p id="far" style="margin-top: 2000px">Far</p>
<script>
  window.log = [];
  host.attachShadow({ mode: "open" }).innerHTML = "<p><em id=deep>In shadow</em></p>";
  referring.ariaLabelledByElements = [referred];
  for (const type of ["click", "dblclick", "contextmenu"])
    addEventListener(type, ({ target, shiftKey }) => log.push(type + " " + target.id + (shiftKey ? " shift" : "")));
</script>`;

function echo(request, response) {
  let body = "";
  request.on("data", (text) => (body += text));
  request.on("end", () => {
    const { method, url, headers } = request;
    response.setHeader("content-type", "application/json").end(JSON.stringify({ method, url, headers, body }));
  });
}

/** Greets, and then says nothing more. */
function acceptSocket(request, socket) {
  const key = createHash("sha1")
    .update(`${request.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
    .digest("base64");
  socket.on("error", () => {}).unref();
  socket.write(
    `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${key}\r\n\r\n`,
  );
  socket.write(Buffer.concat([Buffer.from([0x81, 5]), Buffer.from("hello")]));
}

export function addPages(site) {
  site.add(SHOP, "/shop");
  site.add("<title>Other</title><h1>Other</h1>", "/other");
  site.add(echo, "/echo");
  site.add((_, response) => response.writeHead(302, { location: "/echo?redirected" }).end(), "/redirect");
  site.add(
    (_, response) => response.setHeader("set-cookie", ["a=1; Path=/", "b=2; Path=/; HttpOnly"]).end("set"),
    "/login",
  );
  site.add((_, response) => setTimeout(() => response.end("late"), 200), "/slow");
  site.add(
    (_, response) =>
      response
        .setHeader("content-encoding", "gzip")
        .setHeader("content-type", "application/json")
        .end(gzipSync('{"n":1}')),
    "/zipped",
  );
  site.add(
    (_, response) => response.setHeader("content-disposition", 'attachment; filename="a.txt"').end("file"),
    "/file",
  );
  site.server.on("upgrade", acceptSocket);
}
