import { withAdvice } from "../advice.js";
import { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import { addon, expectString } from "../core.js";
import type { Browser } from "./browser.js";
import { makeParent, temporaryFolder } from "../files.js";
import type { Page } from "./page.js";
import { printingAs } from "./printing.js";

export interface Download {
  url(): string;
  suggestedFilename(): string;
  /** Null once the download has succeeded. */
  failure(): Promise<string | null>;
  /** Where the finished file is. It stays there until somebody deletes it. */
  path(): Promise<string>;
  saveAs(path: string): Promise<string>;
  createReadStream(): Promise<NodeJS.ReadableStream>;
  delete(): Promise<void>;
}

const fs = process.getBuiltinModule("node:fs");
const { basename, join } = process.getBuiltinModule("node:path");

const PROGRESS = ["Browser.downloadProgress", "Page.downloadProgress"] as const;
/** A download may take as long as it likes, but not stand still for longer than this. */
const STALL_MS = 60_000;

let chosenFolder: string | undefined;

export function keepDownloadsIn(folder: string): void {
  chosenFolder = folder;
}

/** The browser has one download folder for all pages, so this is not a page's own. */
export class Downloads {
  readonly #browser: Browser;
  #folder: string | undefined;
  #listeners = 0;
  #hasBegunOne = false;

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  listen(page: Page, listener: (download: Download) => void): () => void {
    const { hub } = this.#browser;
    // Our own host gives each download a folder in that one.
    const downloadPath = hub
      ? (chosenFolder ?? addon().keeperFolders().downloads)
      : (this.#folder ??= temporaryFolder("download"));
    this.#direct(page, downloadPath);
    const seen = new Set<string>();
    const begin = ({ params }: { params: Protocol.Browser.DownloadWillBeginEvent }) => {
      if (seen.has(params.guid)) return;
      seen.add(params.guid);
      this.#hasBegunOne = true;
      listener(this.#follow(params, downloadPath));
    };
    const stops = [page.session.on(["Page.downloadWillBegin"], begin)];
    if (!hub) stops.push(this.#browser.session.on(["Browser.downloadWillBegin"], begin));
    this.#listeners++;
    return () => {
      for (const stop of stops) stop();
      if (--this.#listeners > 0 || this.#hasBegunOne || hub) return;
      fs.rmSync(downloadPath, { recursive: true, force: true });
      this.#folder = undefined;
    };
  }

  #direct(page: Page, downloadPath: string): void {
    const { hub, session } = this.#browser;
    if (hub) return hub.tell("receiveDownloads", { folder: downloadPath });
    const behavior = { behavior: "allow" as const, downloadPath, eventsEnabled: true };
    // Another host may know only the older command.
    session
      .send("Browser.setDownloadBehavior", behavior, new Operation(0))
      .catch(() => page.session.tell("Page.setDownloadBehavior", behavior));
  }

  #follow({ guid, url, suggestedFilename }: Protocol.Browser.DownloadWillBeginEvent, folder: string): Download {
    const { session } = this.#browser;
    let ending: Protocol.Browser.DownloadProgressEvent | undefined;
    const stop = session.on(PROGRESS, ({ params }) => {
      if (params.guid !== guid || params.state === "inProgress") return;
      ending = params;
      stop();
    });
    async function failure(): Promise<string | null> {
      for (;;) {
        if (ending) return ending.state === "completed" ? null : "canceled";
        const moved = await session.waitFor(PROGRESS, ({ params }) => params.guid === guid, new Operation(STALL_MS));
        if (!moved && !ending) return `nothing arrived for ${STALL_MS} ms`;
      }
    }
    async function path(): Promise<string> {
      const problem = await failure();
      if (problem) throw new Error(`the download of ${JSON.stringify(suggestedFilename)} failed: ${problem}`);
      return ending?.filePath ?? join(folder, basename(suggestedFilename));
    }
    async function saveAs(destination: string): Promise<string> {
      const saved = makeParent(expectString("path", destination));
      await fs.promises.copyFile(await path(), saved);
      return saved;
    }
    const methods = {
      url: () => url,
      suggestedFilename: () => suggestedFilename,
      failure,
      path,
      saveAs,
      createReadStream: async () => fs.createReadStream(await path()),
      delete: async () => fs.promises.rm(await path(), { force: true }),
    };
    return printingAs(withAdvice("download", methods), () => ({
      url,
      suggestedFilename,
    }));
  }
}
