// Passes the person's mouse, wheel and fingers on to the page.
import type { Protocol } from "../cdp/protocol.js";
import { byId } from "./dom.js";
import { modifiersOf } from "./keyboard.js";
import { ignore } from "./link.js";
import type { Picture } from "./picture.js";
import { offerOpenList } from "./prompts.js";
import type { TabSession } from "./tab.js";

type Input = Protocol.Input.DispatchMouseEventRequest;

const BUTTONS = ["left", "middle", "right", "back", "forward"] as const;
const LINE_PIXELS = 40;

export function passOnMouse(picture: Picture, controlled: () => TabSession | undefined): void {
  const canvas = byId("picture");
  let isHeld = false;
  let finger: PointerEvent | undefined;

  function send(event: MouseEvent, input: Omit<Input, "x" | "y">): Promise<unknown> | undefined {
    const common = { ...picture.toPage(event), modifiers: modifiersOf(event), buttons: event.buttons };
    return controlled()
      ?.send("Input.dispatchMouseEvent", { ...common, ...input })
      .catch(ignore);
  }

  canvas.addEventListener("mousedown", (event) => {
    const tab = controlled();
    if (!tab) return;
    event.preventDefault();
    // An input method shows its candidates at the field that takes the keys.
    const keys = byId("keys");
    Object.assign(keys.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` });
    keys.focus({ preventScroll: true });
    isHeld = true;
    void send(event, { type: "mousePressed", button: BUTTONS[event.button], clickCount: event.detail });
  });
  // On the window, since a drag may leave the picture.
  addEventListener("mouseup", async (event) => {
    const tab = controlled();
    if (!isHeld || !tab) return;
    event.preventDefault();
    isHeld = event.buttons !== 0;
    await send(event, { type: "mouseReleased", button: BUTTONS[event.button], clickCount: event.detail });
    await offerOpenList(tab);
  });
  addEventListener("mousemove", (event) => {
    if (isHeld || event.target === canvas)
      void send(event, { type: "mouseMoved", button: event.buttons & 1 ? "left" : "none" });
  });
  canvas.addEventListener("contextmenu", (event) => controlled() && event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!controlled() || event.ctrlKey) return;
      event.preventDefault();
      const unit = [1, LINE_PIXELS, canvas.clientHeight][event.deltaMode] ?? 1;
      void send(event, { type: "mouseWheel", deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
    },
    { passive: false },
  );

  // A tap arrives as a click. A finger that moves scrolls the page.
  canvas.addEventListener("pointerdown", (event) => (finger = event.pointerType === "touch" ? event : undefined));
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerId !== finger?.pointerId || !event.isPrimary) return;
    const [from, to] = [picture.toPage(finger), picture.toPage(event)];
    finger = event;
    void send(event, { type: "mouseWheel", deltaX: from.x - to.x, deltaY: from.y - to.y, buttons: 0 });
  });
}
