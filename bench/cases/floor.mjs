// The least that any tool must do: start a program, and send bare DevTools commands from a process that is warm.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { CLIENTS } from "./clients.mjs";

const MIDDLE = "((box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 }))";
/** No snapshot can tell what is shown without each element's style and the text. */
export const SHOWN = `[...document.querySelectorAll("body *")].map((one) => getComputedStyle(one).display).length + document.body.innerText`;

/** It has the jobs of `tools.mjs`. */
export function floor() {
  let client;
  const evaluate = async (expression) =>
    (await client.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })).result.value;
  const asCommand =
    (work) =>
    async (...args) => {
      await promisify(execFile)("true");
      return work(...args);
    };
  async function click(selector) {
    const point = await evaluate(`${MIDDLE}(document.querySelector("${selector}").getBoundingClientRect())`);
    const send = (type) => client.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 });
    await Promise.all(["mouseMoved", "mousePressed", "mouseReleased"].map(send));
  }
  async function awaitHeading(start) {
    const read = () => evaluate('document.querySelector("h1")?.innerText').catch(() => undefined);
    for (let text = await read(); ; text = await read()) if (text?.startsWith(start)) return text;
  }
  async function open(url) {
    client ??= await CLIENTS.native();
    await client.send("Page.navigate", { url });
    await awaitHeading("Order");
  }
  const clickAndLook = asCommand((selector) =>
    click(selector).then(() => evaluate(`new Promise(requestAnimationFrame).then(() => ${SHOWN})`)),
  );
  const form = asCommand(async (url) => {
    await open(url);
    await evaluate('document.querySelector("[name=name]").focus()');
    await client.send("Input.insertText", { text: "Ada" });
    await evaluate('document.querySelector("select").value = "Sencha"');
    await click("[name=gift]");
    await click("button");
    return awaitHeading("Thanks");
  });
  return {
    open,
    evaluate,
    title: asCommand(() => evaluate("document.title")),
    snapshot: asCommand(() => evaluate(SHOWN)),
    look: asCommand(() => evaluate(SHOWN)),
    checkbox: () => "[name=gift]",
    click: asCommand(click),
    clickAndLook,
    form,
    formInSteps: form,
    async stop() {
      await client?.close();
      client = undefined;
    },
  };
}
