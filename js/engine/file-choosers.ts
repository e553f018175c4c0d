import type { Session } from "../cdp/session.js";
import { servePicker } from "../injected/file-picker.js";
import type { Page } from "./page.js";
import { printingAs } from "./printing.js";
import { putFiles, type Upload, uploadCall } from "./uploads.js";
import { recorded } from "./recording.js";

export interface FileChooser {
  isMultiple(): boolean;
  setFiles(files: Upload | Upload[]): Promise<void>;
}

export function pickerSource(isServed: boolean): string {
  return `(${servePicker})(${isServed})`;
}

/** Keeps the system's file dialog from opening, for as long as anybody needs that. */
export class FileChoosers {
  readonly #page: Page;
  readonly #holds = new Map<Session, number>();

  constructor(page: Page) {
    this.#page = page;
  }

  /** Returns the function that ends it. */
  intercept(session: Session): () => void {
    const change = (by: number) => {
      const holds = (this.#holds.get(session) ?? 0) + by;
      if (holds === 0) this.#holds.delete(session);
      else this.#holds.set(session, holds);
      if (holds === 0 || (holds === 1 && by > 0))
        session.tell("Page.setInterceptFileChooserDialog", { enabled: holds > 0 });
    };
    change(1);
    return () => change(-1);
  }

  listen(listener: (chooser: FileChooser) => void): () => void {
    const stops: (() => void)[] = [];
    const follow = (session: Session) => {
      if (session !== this.#page.session) session.tell("Page.enable", {});
      const serve = (isServed: boolean) =>
        session.tell("Runtime.evaluate", { expression: pickerSource(isServed), silent: true });
      serve(true);
      stops.push(
        () => serve(false),
        this.intercept(session),
        session.on(["Page.fileChooserOpened"], ({ params }) =>
          listener(this.#chooser(params.frameId, params.backendNodeId, params.mode === "selectMultiple")),
        ),
      );
    };
    stops.push(this.#page.frames.eachSession(this.#page.browser.usualOperation(), follow));
    return () => stops.forEach((stop) => stop());
  }

  #chooser(frameId: string, backendNodeId: number | undefined, isMultiple: boolean): FileChooser {
    const page = this.#page;
    async function setFiles(files: Upload | Upload[]): Promise<void> {
      const uploads = [files].flat();
      if (backendNodeId === undefined)
        throw new Error("this chooser belongs to no file input, and the browser lets nobody but a person answer it");
      if (uploads.length > 1 && !isMultiple) throw new Error("this file chooser takes only one file");
      const operation = page.browser.usualOperation();
      const input = await page.read(operation, async () => {
        const frame =
          frameId === page.targetId
            ? page.frames.top
            : (await page.frames.children(operation)).find(({ id }) => id === frameId);
        return (await frame?.world(operation))?.elementWithId(backendNodeId, operation);
      });
      if (!input) throw new Error("the file chooser's input is no longer in the page");
      await recorded(page, uploadCall("setFiles", uploads), () => putFiles(page, input, uploads, operation));
    }
    return printingAs({ isMultiple: () => isMultiple, setFiles }, () => ({ isMultiple }));
  }
}
