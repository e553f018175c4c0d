// Passes the person's mouse, wheel and fingers on to the page.
import type { Protocol } from "../cdp/protocol.js";
import { byId } from "./dom.js";
import { followPress, modifiersOf } from "./keyboard.js";
import { ignore } from "./link.js";
import type { Picture } from "./picture.js";
import { closePicker } from "./pickers.js";
import { Frame, type TabSession } from "./tab.js";

type Input = Protocol.Input.DispatchMouseEventRequest;

const BUTTONS = ["left", "middle", "right", "back", "forward"] as const;
const LINE_PIXELS = 40;
/** A finger that moves less than this taps. */
const TAP_PIXELS = 6;

export function passOnMouse(picture: Picture, controlled: () => TabSession | undefined): void {
  const canvas = byId("picture");
  let isHeld = false;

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
    closePicker();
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
    await followPress(tab);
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

  // A tap arrives as a click. A finger that moves drags what it is on, if that can be dragged, or else scrolls.
  let finger: { start: PointerEvent; last: PointerEvent; drags?: Promise<boolean> } | undefined;

  async function beginStroke(tab: TabSession, start: PointerEvent, isSideways: boolean): Promise<boolean> {
    const { x, y } = picture.toPage(start);
    const frame = await Frame.open(tab.link, tab.sessionId, tab.targetId).catch(ignore);
    const drags = (await frame?.call("takesDrag", x, y, isSideways).catch(ignore)) ?? false;
    if (drags) void send(start, { type: "mousePressed", button: "left", buttons: 1, clickCount: 1 });
    return drags;
  }

  canvas.addEventListener("pointerdown", (event) => {
    finger = event.pointerType === "touch" && event.isPrimary ? { start: event, last: event } : undefined;
  });
  canvas.addEventListener("pointermove", async (event) => {
    const tab = controlled();
    if (event.pointerId !== finger?.start.pointerId || !tab) return;
    const [across, down] = [
      Math.abs(event.clientX - finger.start.clientX),
      Math.abs(event.clientY - finger.start.clientY),
    ];
    if (!finger.drags && Math.hypot(across, down) < TAP_PIXELS) return;
    const [from, to] = [picture.toPage(finger.last), picture.toPage(event)];
    finger.last = event;
    if (await (finger.drags ??= beginStroke(tab, finger.start, across > down)))
      void send(event, { type: "mouseMoved", button: "left", buttons: 1 });
    else void send(event, { type: "mouseWheel", deltaX: from.x - to.x, deltaY: from.y - to.y, buttons: 0 });
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, async () => {
      const ended = finger;
      finger = undefined;
      if (ended && (await ended.drags))
        void send(ended.last, { type: "mouseReleased", button: "left", buttons: 0, clickCount: 1 });
    });
  }
}
