// Puts files into a file input: by their paths where the browser can see our disk, and else by their contents.
import { type Operation, settledWithin } from "../cdp/operation.js";
import { badArgument, expectString, isObject, quote } from "../core.js";
import type { ArrivedFile } from "../injected/action/choices.js";
import { gesture } from "./input/gesture.js";
import type { Page } from "./page.js";
import type { Element } from "./world.js";
import type { StepCall } from "./recording.js";

export interface FileContents {
  name: string;
  mimeType?: string;
  buffer: Uint8Array;
}
export type Upload = string | FileContents;

const fs = process.getBuiltinModule("node:fs");
const { basename, resolve } = process.getBuiltinModule("node:path");

const PART_BYTES = 12 << 20;
const LARGEST_RECORDED = 20_000;
/** A page whose scripts are disabled never ends a read. */
const READING_MS = 500;

/** Paths become absolute. */
export function checkUploads(uploads: Upload[]): Upload[] {
  if (new Set(uploads.map((upload) => typeof upload)).size > 1)
    throw new TypeError("files must be all paths or all contents");
  return uploads.map((upload) => {
    if (typeof upload === "string" && !fs.existsSync(upload))
      throw new Error(`there is no file to upload at ${resolve(upload)}`);
    if (typeof upload === "string") return resolve(upload);
    if (!isObject(upload) || !(upload.buffer instanceof Uint8Array))
      throw badArgument("a file", "a path, or an object with name, mimeType and buffer", upload);
    return { ...upload, name: expectString("name", upload.name) };
  });
}

/** For the record: paths as they are, and small contents in base64. */
export function uploadCall(call: string, given: Upload | Upload[]): StepCall {
  const kept = [given].flat().map((upload) => {
    if (typeof upload === "string") return resolve(upload);
    const isSmall = upload?.buffer instanceof Uint8Array && upload.buffer.length <= LARGEST_RECORDED;
    return {
      name: upload?.name,
      mimeType: upload?.mimeType,
      base64: isSmall ? Buffer.from(upload.buffer).toString("base64") : undefined,
    };
  });
  return { call, value: kept.map((one) => (typeof one === "string" ? basename(one) : one.name)), args: [kept] };
}

export async function putFiles(page: Page, input: Element, given: Upload[], operation: Operation): Promise<void> {
  const uploads = checkUploads(given);
  const { world, serial } = input;
  const paths = uploads.filter((upload) => typeof upload === "string");
  const takesFolder = await world.call(operation, "watchFiles", serial);
  const folder = paths.find((path) => fs.statSync(path).isDirectory());
  if (folder && !takesFolder) throw new Error(`${folder} is a folder, and this input takes files`);
  const wanted = uploads.map((upload) =>
    typeof upload === "string"
      ? { name: basename(upload), size: fs.statSync(upload).size }
      : { name: upload.name, size: upload.buffer.length },
  );
  const deliver = async (work: (operation: Operation) => Promise<unknown>) => {
    const fault = await gesture(page, operation, {}, work, (bounded) =>
      // Which files of a folder count is up to the browser.
      folder ? world.call(bounded, "isPresent").then(() => undefined) : faultOfArrival(input, wanted, bounded),
    );
    if (fault) throw new Error(`the upload did not arrive whole: ${fault}`);
  };
  const mayBeRemote = paths.length > 0 && page.browser.hub?.ready.pid === null;
  const contents =
    paths.length === 0
      ? (uploads as FileContents[])
      : mayBeRemote
        ? await contentsIfUnseen(input, paths, operation)
        : undefined;
  if (!contents) {
    const [objectId] = await world.handlesOf([serial], operation);
    await deliver((bounded) => world.frame.session.send("DOM.setFileInputFiles", { objectId, files: paths }, bounded));
    return;
  }
  const files = contents.map(({ name, mimeType = "", buffer }) => ({
    key: crypto.randomUUID(),
    name,
    type: mimeType,
    buffer,
  }));
  for (const { key, buffer } of files) {
    for (let at = 0; at < buffer.length; at += PART_BYTES)
      await world.call(
        operation,
        "addFilePart",
        key,
        Buffer.from(buffer.subarray(at, at + PART_BYTES)).toString("base64"),
      );
  }
  await deliver((bounded) =>
    world.call(
      bounded,
      "setFiles",
      serial,
      files.map(({ key, name, type }) => ({ key, name, type })),
    ),
  );
}

async function faultOfArrival(
  { world, serial }: Element,
  wanted: ArrivedFile[],
  operation: Operation,
): Promise<string | undefined> {
  const arrived = await world.call(operation, "arrivedFiles", serial);
  const listed = (files: ArrivedFile[]) =>
    files.map(({ name, size }) => `${quote(name.normalize())} of ${size} bytes`).join(", ") || "no file";
  if (listed(arrived) !== listed(wanted)) return `the input got ${listed(arrived)}, and not ${listed(wanted)}`;
  const [unreadable] = (await settledWithin(world.call(operation, "unreadableFiles", serial), READING_MS))?.value ?? [];
  return unreadable && `the browser cannot read ${quote(unreadable)}`;
}

/** A browser takes any path without a word, so it is first given them in an input that the page does not know. */
async function contentsIfUnseen(
  { world }: Element,
  paths: string[],
  operation: Operation,
): Promise<FileContents[] | undefined> {
  const { objectId } = await world.callWithNodes(operation, "trialFileInput", [], {});
  await world.frame.session.send("DOM.setFileInputFiles", { objectId, files: paths }, operation);
  const seen: { size: number; lastModified: number; type: string }[] = (
    await world.callWithNodes(operation, "describeFiles", [{ objectId }])
  ).value;
  const isSeen = (path: string, index: number) => {
    const ours = fs.statSync(path);
    return (
      ours.isDirectory() ||
      (seen[index]?.size === ours.size && Math.abs(seen[index].lastModified - ours.mtimeMs) < 1000)
    );
  };
  if (paths.every(isSeen)) return undefined;
  return paths.map((path, index) => ({
    name: basename(path),
    mimeType: seen[index]?.type,
    buffer: fs.readFileSync(path),
  }));
}
