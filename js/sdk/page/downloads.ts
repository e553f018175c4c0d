import { expectOneOf, expectString, isBrowserRefusal, type Loose } from "../../core.js";
import { Deadline, type TimeoutOptions } from "../deadline.js";
import { runtime, subscribeToEach } from "../host.js";
import { prepare, type Session } from "../session.js";
import { makeParent, temporaryFolder } from "./files.js";

export type Download = ReturnType<typeof makeDownload>;

const fs = process.getBuiltinModule("node:fs");
const { basename, join } = process.getBuiltinModule("node:path");

const BEGINNINGS = ["Browser.downloadWillBegin", "Page.downloadWillBegin"];
const PROGRESS = ["Browser.downloadProgress", "Page.downloadProgress"];
/** A download may take as long as it likes, but not stand still for longer than this. */
const STALL_MS = 60_000;

/** Resolves when a download begins. */
export async function waitForEvent(event: "download", options: TimeoutOptions = {}): Promise<Download> {
  expectOneOf("event", event, ["download"]);
  const [deadline, folder] = [new Deadline(options), temporaryFolder("download")];
  let download: Download | undefined;
  try {
    const { begun } = await prepare(async (page) => {
      await allowDownloads(page, folder);
      return {
        begun: page.watch(BEGINNINGS, ({ params }) => (download = makeDownload(page, params, folder)), deadline),
      };
    });
    await begun;
    if (!download) throw new Error(`page.waitForEvent timed out after ${deadline.ms} ms: no download began`);
    return download;
  } finally {
    if (!download) fs.rmSync(folder, { recursive: true, force: true });
  }
}

async function allowDownloads(page: Session, downloadPath: string): Promise<void> {
  try {
    await runtime.browserCdp("Browser.setDownloadBehavior", { behavior: "allow", downloadPath, eventsEnabled: true });
  } catch (error) {
    if (!isBrowserRefusal(error)) throw error;
    await page.send("Page.setDownloadBehavior", { behavior: "allow", downloadPath });
  }
}

function makeDownload(page: Session, { guid, url, suggestedFilename }: Loose, folder: string) {
  let ending: Loose;
  const stop = subscribeToEach(PROGRESS, undefined, ({ params }) => {
    if (params.guid !== guid || params.state === "inProgress") return;
    ending = params;
    stop();
  });
  async function failure(): Promise<string | null> {
    for (;;) {
      if (ending) return ending.state === "completed" ? null : "canceled";
      const moved = page.watch(PROGRESS, ({ params }) => params.guid === guid, new Deadline({ timeout: STALL_MS }));
      if (!(await moved)) return `nothing arrived for ${STALL_MS} ms`;
    }
  }
  async function path(): Promise<string> {
    const problem = await failure();
    if (problem) throw new Error(`the download of ${suggestedFilename} failed: ${problem}`);
    return ending.filePath ?? join(folder, basename(suggestedFilename));
  }
  return {
    url: (): string => url,
    suggestedFilename: (): string => suggestedFilename,
    /** Null once the download has succeeded. */
    failure,
    /** Where the finished file is, in a temp folder. */
    path,
    async saveAs(destination: string): Promise<string> {
      const saved = makeParent(expectString("path", destination));
      await fs.promises.copyFile(await path(), saved);
      return saved;
    },
  };
}
