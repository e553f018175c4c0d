// The step `inspect`: why a thing looks as it does, and what listens to it.
import type { Operation } from "../cdp/operation.js";
import { printable } from "../core.js";
import type { Page } from "../engine/page.js";
import type { Element } from "../engine/world.js";
import { diagnose, linesOf } from "./in-page.js";
import { describePlace, Scripts, type StackFrame } from "./scripts.js";
import { authoredIn, Styles } from "./styles.js";

const TELLING = [
  "display",
  "position",
  "z-index",
  "width",
  "height",
  "color",
  "background-color",
  "font-size",
  "opacity",
  "overflow",
  "margin",
  "padding",
];
const MOST_PROPERTIES = 6;
const MOST_LISTENERS = 6;
/** Frameworks listen at the root, and keep an element's handlers in a property of it. */
const KEPT_HANDLERS = `function () {
  const handlers = Object.create(null);
  for (const key of Reflect.ownKeys(this))
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(Object(Object.getOwnPropertyDescriptor(this, key).value))))
      if (/^on[A-Z]/.test(name) && typeof value === "function") handlers[name.slice(2).toLowerCase()] = value.value ?? value;
  return handlers;
}`;

async function listenersOf({ world, serial }: Element, operation: Operation): Promise<[string, StackFrame][]> {
  const { session } = world.frame;
  const [objectId = ""] = await world.handlesOf([serial], operation);
  const propertiesOf = (id = "") =>
    session.send("Runtime.getProperties", { objectId: id, ownProperties: true }, operation);
  const kept = await session.send(
    "Runtime.callFunctionOn",
    { objectId, functionDeclaration: KEPT_HANDLERS },
    operation,
  );
  const found: [string, StackFrame][] = [];
  for (const { name, value } of (await propertiesOf(kept.result.objectId)).result) {
    const location = (await propertiesOf(value?.objectId)).internalProperties?.find(
      (one) => one.name === "[[FunctionLocation]]",
    );
    if (location) found.push([name, location.value?.value]);
  }
  const { listeners } = await session.send("DOMDebugger.getEventListeners", { objectId }, operation);
  const own = listeners.filter(({ type }) => !found.some(([name]) => name === type));
  return [...found, ...own.map((listener): [string, StackFrame] => [listener.type, listener])].slice(0, MOST_LISTENERS);
}

export async function inspect(page: Page, element: Element, asked: string[], operation: Operation): Promise<string> {
  const { world, serial } = element;
  const { findings, hider } = await diagnose(world, operation, "standingOf", serial);
  const lines = await linesOf(page, world, findings, operation);
  await Styles.during(page, element, operation, async (styles) => {
    if (hider && !(hider.serial === serial && asked.includes(hider.property)))
      lines.push(...(await styles.explain(await styles.matched(hider.serial), hider.property)));
    const matched = await styles.matched(serial);
    const authored = authoredIn(matched);
    const isTold = (name: string) => hider?.serial === serial && hider.property === name;
    const telling = TELLING.filter(
      (name) => !isTold(name) && authored.some((one) => one === name || one.startsWith(`${name}-`)),
    );
    const names = asked.length > 0 ? asked : telling.slice(0, MOST_PROPERTIES);
    for (const name of names) {
      const style = await diagnose(world, operation, "styleOf", serial, name);
      if (!style) throw new Error(`${printable(name)} is no CSS property. Quote a target that has spaces`);
      const rules = await styles.explain(matched, name);
      const source = style.isAnimated
        ? ", from an animation, which comes before the rules"
        : rules.length > 0
          ? ""
          : ", from no rule";
      lines.push(printable(`${name}: ${style.value}${source}`), ...rules);
    }
  });
  const listeners = asked.length > 0 ? [] : await listenersOf(element, operation);
  if (listeners.length > 0)
    await Scripts.during(page, world.frame.session, operation, async (scripts) => {
      for (const [type, frame] of listeners) {
        const place = await scripts.placeOf(frame);
        lines.push(`on ${printable(type)}${place ? ` at ${describePlace(place)}` : ""}`);
      }
    });
  return lines.join("\n");
}
