// Unpacks an archive with its modes and links, and checks each file against its checksum.
import { createWriteStream, mkdirSync, openAsBlob, realpathSync, symlinkSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { BlobReader, TextWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";

export async function unzip(archive: string, folder: string, onProgress: (fraction: number) => void): Promise<void> {
  const reader = new ZipReader(new BlobReader(await openAsBlob(archive)), { checkCrc32: true, useWebWorkers: false });
  const entries = await reader.getEntries();
  const size = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  const expectInside = (root: string, path: string, name: string) => {
    if (!(path + sep).startsWith(root + sep)) throw new Error(`${JSON.stringify(name)} leads out of the archive`);
  };
  const links: { path: string; target: string; name: string }[] = [];
  let done = 0;
  for (const entry of entries) {
    const path = resolve(folder, entry.filename);
    expectInside(folder, path, entry.filename);
    mkdirSync(entry.directory ? path : dirname(path), { recursive: true });
    if (entry.directory) continue;
    if (entry.symlink) links.push({ path, target: await entry.getData(new TextWriter()), name: entry.filename });
    else {
      const file = createWriteStream(path, { mode: entry.executable ? 0o755 : 0o644 });
      const onprogress = (read: number, total: number) =>
        onProgress((done + (entry.uncompressedSize * read) / (total || 1)) / (size || 1));
      await Promise.all([entry.getData(Writable.toWeb(file), { onprogress }), finished(file)]);
    }
    done += entry.uncompressedSize;
  }
  // Links come last, so that no file is written through one.
  for (const { path, target } of links) symlinkSync(target, path);
  for (const { path, name } of links) expectInside(realpathSync(folder), realpathSync(path), name);
}
