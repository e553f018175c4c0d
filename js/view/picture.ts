// Draws a tab's frames and the agent's pointer, and maps points between the picture and the page.
import type { Protocol } from "../cdp/protocol.js";
import type { Pointer } from "../host/protocol.js";
import type { Point } from "../injected/types.js";
import { byId, setText } from "./dom.js";
import { ignore } from "./link.js";
import type { TabSession } from "./tab.js";

const CAST = { format: "jpeg", quality: 85 } as const;
/** Chromium drops a frame while earlier ones are unanswered, and the dropped one may have been the last. */
const REFRESH_AFTER_MS = 300;

export class Picture {
  readonly #canvas = byId<HTMLCanvasElement>("picture");
  readonly #pointer = byId("pointer");
  /** In the page's CSS pixels. */
  #size = { width: 1, height: 1 };
  #zoom = 1;
  #tab: TabSession | undefined;
  #received = 0;
  #drawn = 0;
  #mayBeStale = false;
  #refresh: ReturnType<typeof setTimeout> | undefined;

  show(tab: TabSession | undefined): void {
    if (tab?.targetId !== this.#tab?.targetId) byId("screen").classList.remove("drawn");
    this.#tab = tab;
    this.measureZoom();
    this.followVisibility();
  }

  followVisibility(): void {
    (document.hidden ? this.#tab?.send("Page.stopScreencast") : this.#tab?.send("Page.startScreencast", CAST))?.catch(
      ignore,
    );
  }

  /** Where the agent's last step was, and what it did there. */
  showPointer(pointer: Pointer | null | undefined): void {
    const [x, y] = pointer?.point ?? [];
    this.#pointer.hidden = x === undefined;
    setText("action", pointer?.label ?? "");
    if (x !== undefined && y !== undefined) this.movePointer({ x, y }, false);
  }

  measureZoom(): void {
    const measuring = this.#tab?.send("Page.getLayoutMetrics");
    measuring?.then(({ cssVisualViewport }) => (this.#zoom = cssVisualViewport.zoom ?? 1)).catch(ignore);
  }

  /** The next frame is asked for only once this one is drawn, so a slow viewer skips frames and never lags. */
  async draw({ data, metadata, sessionId }: Protocol.Page.ScreencastFrameEvent): Promise<void> {
    const tab = this.#tab;
    this.#mayBeStale ||= this.#received > this.#drawn;
    const number = ++this.#received;
    const image = Object.assign(new Image(), { src: `data:image/jpeg;base64,${data}` });
    await image.decode().catch(ignore);
    if (tab !== this.#tab) return;
    if (number > this.#drawn) {
      this.#drawn = number;
      this.#paint(image, metadata);
    }
    tab?.send("Page.screencastFrameAck", { sessionId }).catch(ignore);
    clearTimeout(this.#refresh);
    this.#refresh = setTimeout(() => this.#refreshIfStale(), REFRESH_AFTER_MS);
  }

  toPage({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return { x: ((clientX - left) / width) * this.#size.width, y: ((clientY - top) / height) * this.#size.height };
  }

  movePointer({ x, y }: Point, isPressed: boolean): void {
    const pointer = this.#pointer;
    pointer.hidden = false;
    pointer.style.left = `${(100 * x) / this.#size.width}%`;
    pointer.style.top = `${(100 * y) / this.#size.height}%`;
    pointer.classList.toggle("at-right", x > this.#size.width * 0.6);
    const ripple = [{ opacity: 0.8, scale: 0.2 }, { opacity: 0, scale: 1 }]; // prettier-ignore
    if (isPressed) byId("ripple").animate(ripple, 500);
  }

  #paint(
    image: HTMLImageElement,
    { deviceWidth, deviceHeight, pageScaleFactor }: Protocol.Page.ScreencastFrameMetadata,
  ) {
    const { naturalWidth: width, naturalHeight: height } = image;
    if (width === 0) return;
    if (width !== this.#canvas.width || height !== this.#canvas.height) Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d")?.drawImage(image, 0, 0);
    const scale = pageScaleFactor * this.#zoom;
    this.#size = { width: deviceWidth / scale, height: deviceHeight / scale };
    const screen = byId("screen");
    screen.style.setProperty("--ratio", String(width / height));
    screen.style.setProperty("--natural", `${deviceWidth}px`);
    screen.classList.add("drawn");
  }

  #refreshIfStale(): void {
    if (!this.#mayBeStale) return;
    this.#mayBeStale = false;
    this.#tab?.send("Page.stopScreencast").catch(ignore);
    this.#tab?.send("Page.startScreencast", CAST).catch(ignore);
  }
}
