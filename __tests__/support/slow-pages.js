// Small pages whose button shows "Done" only after some work. Each comes quiet, and with work that goes on anyway.
import { createHash } from "node:crypto";

const animate = (rule) =>
  `out.style.cssText = "opacity: 0"; out.offsetWidth; out.style.cssText = "${rule}"; out.ontransitionend = done`;

/** The click's handler. `ask(ms)` is a request that takes that long. */
const WORK = {
  "nothing to wait for": "done()",
  "a request": "ask(300).then(done)",
  "a slow request": "ask(1500).then(done)",
  "two requests in a row": "ask(150).then(() => ask(151)).then(done)",
  "four requests in a row": "(async () => { for (let n = 0; n < 4; n++) await ask(80 + n); done() })()",
  "requests side by side": "Promise.all([ask(50), ask(400)]).then(done)",
  "a write, and a read after it": "fetch('/wait?ms=200', { method: 'POST' }).then(() => ask(201)).then(done)",
  "an XMLHttpRequest":
    "const call = new XMLHttpRequest(); call.open('GET', '/wait?ms=300'); call.onload = done; call.send()",
  "a body that comes late": "fetch('/trickle').then((answer) => answer.text()).then(done)",
  "a script that is loaded":
    "document.head.append(Object.assign(document.createElement('script'), { src: '/wait?ms=300', onload: done }))",
  "a debounce": "setTimeout(done, 300)",
  "a long debounce": "setTimeout(done, 900)",
  "a debounce, then a request": "setTimeout(() => ask(200).then(done), 400)",
  "a request, then a timer": "ask(200).then(() => setTimeout(done, 300))",
  "a timer in a timer": "setTimeout(() => setTimeout(() => done(), 250), 200)",
  "a transition": animate("opacity: 1; transition: opacity 400ms"),
  "an animation by script": "out.animate({ translate: ['0', '50px'] }, 400).onfinish = done",
  "a reply on a WebSocket": "socket.onmessage = ({ data }) => data === 'reply' && done(); socket.send('question')",
  "aria-busy":
    "out.textContent = 'Wait'; out.ariaBusy = true; setTimeout(() => { out.ariaBusy = false; done() }, 1800)",
  "a text that says it loads": "out.textContent = 'Loading…'; setTimeout(done, 1800)",
  "drawing in pieces":
    "let n = 0; const timer = setInterval(() => { out.append(`${n} `); if (++n > 6) clearInterval(timer), done() }, 60)",
  "a navigation after a request": "ask(150).then(() => (location = '/arrival'))",
};

const NOISE = `<p id=clock></p><p id=slide></p><script>
  setInterval(() => fetch("/poll?at=" + Date.now()), 250);
  setInterval(() => navigator.sendBeacon("/analytics/collect", "seen"), 400);
  setInterval(() => (clock.textContent = Date.now()), 100);
  (async function hold() { await fetch("/hold"); hold() })();
  new EventSource("/events");
  slide.animate({ translate: ["0", "9px"] }, { duration: 700, iterations: Infinity });
  addEventListener("click", () => navigator.sendBeacon("/analytics/collect", "click"));
</script>`;

export const SLOW_PAGES = Object.entries(WORK).flatMap(([kind, work]) =>
  [false, true].map((isNoisy) => ({
    name: isNoisy ? `${kind}, with noise` : kind,
    html: slowPage(work, isNoisy),
  })),
);

export function slowPage(work, isNoisy) {
  return `<button id=go>Go</button><p id=out>Ready</p><script>
    const socket = new WebSocket("ws://" + location.host);
    const ask = (ms) => fetch("/wait?ms=" + ms).then((answer) => answer.text());
    const done = () => { out.textContent = "Done"; window.doneAt = Date.now() };
    go.onclick = () => { ${work} };
  </script>${isNoisy ? NOISE : ""}`;
}

/** Gives a site of `openSite` what the pages ask for. */
export function serveSlowPages(site) {
  const after = (ms) => (_, response) => setTimeout(() => response.end(), ms);
  site.add((request, response) => after(Number(request.url.split("=")[1]))(request, response), "/wait");
  site.add(after(20), "/poll");
  site.add(after(20), "/analytics/collect");
  site.add(after(20_000), "/hold");
  site.add(
    (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n"),
    "/events",
  );
  site.add((request, response) => after(300)(request, response.writeHead(200).write("start") && response), "/trickle");
  site.add("<script>fetch('/wait?ms=200').then(() => document.body.append('Done'))</script><p>Arrived</p>", "/arrival");
  answerSockets(site, "reply", 300);
}

/** Every message gets the same short answer. */
export function answerSockets({ server }, text, ms) {
  server.on("upgrade", (request, socket) => {
    const key = `${request.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash("sha1").update(key).digest("base64");
    socket.write(
      `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`,
    );
    socket.on("data", () => setTimeout(() => socket.write(Buffer.from([0x81, text.length, ...Buffer.from(text)])), ms));
    socket.on("error", () => {}).unref();
  });
}
