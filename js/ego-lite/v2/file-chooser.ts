// Keeps the system's file picker shut for one session, and reports the next chooser that a page opens.
export interface FileChooserOpenedEvent {
  backendNodeId: number;
  frameId?: string;
  mode?: "selectSingle" | "selectMultiple";
}

export interface FileChooserInterception {
  ready: Promise<void>;
  event: Promise<FileChooserOpenedEvent>;
  peek(): FileChooserOpenedEvent | undefined;
  dispose(reason?: Error): Promise<void>;
}

export interface ChooserOptions {
  timeoutMs: number;
  /** Answer the chooser at once, with no files. */
  cancel: boolean;
}

interface Tab {
  send(method: string, params: object): Promise<unknown>;
  hasDialog(): boolean;
}

function ignore(): void {}

export class Interception implements FileChooserInterception {
  readonly ready: Promise<void>;
  readonly event: Promise<FileChooserOpenedEvent>;
  isOver = false;
  readonly #tab: Tab;
  readonly #cancels: boolean;
  #settle!: { resolve(event: FileChooserOpenedEvent): void; reject(error: unknown): void };
  #opened: FileChooserOpenedEvent | undefined;
  #cancelling: Promise<unknown> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(tab: Tab, { timeoutMs, cancel }: ChooserOptions) {
    this.#tab = tab;
    this.#cancels = cancel;
    this.event = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
    // Many callers only peek.
    this.event.catch(ignore);
    this.ready = this.#start(timeoutMs);
  }

  peek(): FileChooserOpenedEvent | undefined {
    return this.#opened;
  }

  resolve(event: FileChooserOpenedEvent): void {
    if (this.isOver || this.#opened) return;
    this.#opened = event;
    clearTimeout(this.#timer);
    this.#settle.resolve(event);
    if (!this.#cancels) return;
    const noFiles = { files: [], backendNodeId: event.backendNodeId };
    this.#cancelling = this.#tab.send("DOM.setFileInputFiles", noFiles).catch(ignore);
  }

  /** Ends it without a word to the browser. */
  abandon(reason?: unknown): void {
    this.isOver = true;
    clearTimeout(this.#timer);
    if (reason) this.#settle.reject(reason);
  }

  async dispose(reason?: Error): Promise<void> {
    if (this.isOver) return;
    this.abandon(reason);
    await this.ready.catch(ignore);
    await this.#cancelling;
    const stopping = this.#intercept(false).catch(ignore);
    // Its answer comes only once the dialog is closed, which the caller has yet to do.
    if (!this.#tab.hasDialog()) await stopping;
  }

  #intercept(enabled: boolean): Promise<unknown> {
    return this.#tab.send("Page.setInterceptFileChooserDialog", { enabled });
  }

  async #start(timeoutMs: number): Promise<void> {
    try {
      await this.#intercept(true);
    } catch (error) {
      this.abandon(error);
      throw error;
    }
    if (this.isOver || this.#opened) return;
    const giveUp = () => {
      const error = new Error(`page.waitForFileChooser timed out after ${timeoutMs}ms`);
      this.abandon(Object.assign(error, { code: "EGO_FILE_CHOOSER_TIMEOUT" }));
      this.#intercept(false).catch(ignore);
    };
    this.#timer = setTimeout(giveUp, timeoutMs);
  }
}
