// Files between the person and the page, by their contents: the person may be on another machine than the browser.
import type { Protocol } from "../cdp/protocol.js";
import type { TabEvent } from "../host/protocol.js";
import { complain, make, toast } from "./dom.js";
import { ignore } from "./link.js";
import { show } from "./prompts.js";
import { Frame, type TabSession } from "./tab.js";

/** Small enough that a slow connection is not taken for a dead one. */
const PART_BYTES = 384 << 10;

/** What is under way, by its words. */
const running = new Map<string, HTMLProgressElement>();
let uploads: Promise<unknown> = Promise.resolve();
let onChange = () => {};

export function watchTransfers(listener: () => void): void {
  onChange = listener;
}

export function transferRows(): { key: string; build(): HTMLElement }[] {
  return [...running].map(([words, bar]) => ({
    key: words,
    build: () => make("section", { className: "call quiet" }, make("div", {}, make("strong", {}, words), bar)),
  }));
}

function begin(words: string): HTMLProgressElement {
  const bar = make("progress", { ariaLabel: words });
  running.set(words, bar);
  onChange();
  return bar;
}

function end(words: string): void {
  running.delete(words);
  onChange();
}

export function uploadsEnded(): Promise<unknown> {
  return uploads;
}

function base64Of(part: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).replace(/^.*,/, "")));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(part);
  });
}

async function upload(opening: Promise<Frame>, backendNodeId: number, files: File[]): Promise<void> {
  const names = files.map(({ name }) => name).join(", ");
  const bar = Object.assign(begin(`Sending ${names}`), {
    value: 0,
    max: files.reduce((sum, { size }) => sum + size, 1),
  });
  try {
    const frame = await opening;
    const described = files.map(({ name, type }) => ({ key: crypto.randomUUID(), name, type }));
    for (const [index, { key }] of described.entries()) {
      const file = files[index] as File;
      for (let at = 0; at < file.size; at += PART_BYTES) {
        const part = file.slice(at, at + PART_BYTES);
        await frame.call("addFilePart", key, await base64Of(part));
        bar.value += part.size;
      }
    }
    await frame.callOnNode("setFiles", backendNodeId, described);
  } catch (error) {
    toast(`${names} did not arrive. ${(error as Error).message}`);
  } finally {
    end(`Sending ${names}`);
  }
}

export async function offerFilePicker(
  tab: TabSession,
  sessionId: string,
  { frameId, mode, backendNodeId }: Protocol.Page.FileChooserOpenedEvent,
) {
  if (backendNodeId === undefined)
    return complain(new Error("This page uses a kind of file picker that the view cannot show."));
  const opening = Frame.open(tab.link, sessionId, frameId);
  const wanted = await opening.then((frame) => frame.callOnNode("wantedFiles", backendNodeId)).catch(ignore);
  const field = make("input", { type: "file", multiple: mode === "selectMultiple", ariaLabel: "Files", ...wanted });
  show({
    kind: "files",
    title: `The page asks for ${field.webkitdirectory ? "a folder" : field.multiple ? "files" : "a file"}`,
    text: field.webkitdirectory
      ? "It gets the folder's files, without their paths."
      : field.accept && `It takes ${field.accept}`,
    fields: [field],
    accept: "Send",
    cancel: "Cancel",
    answer(isAccepted) {
      const files = [...(field.files ?? [])];
      if (!isAccepted || files.length === 0) return undefined;
      return (uploads = Promise.all([uploads, upload(opening, backendNodeId, files)]));
    },
  });
}

export function receiveDownload({ name, id, error }: TabEvent & { kind: "download" }): void {
  const words = `Downloading ${name}`;
  if (id === null && error === null) return void begin(words);
  end(words);
  if (id === null) toast(`${name} cannot be fetched: ${error}.`);
  else make("a", { href: `download/${encodeURIComponent(id)}`, download: name }).click();
}
