// Fetches over HTTP, through the proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` name.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { EnvHttpProxyAgent, fetch, type Response } from "undici";

/** A download may take as long as it likes, but not stand still for longer than this. */
const STALL_MS = 60_000;

async function withResponse<T>(url: string, read: (response: Response) => Promise<T>): Promise<T> {
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: STALL_MS, bodyTimeout: STALL_MS });
  try {
    const response = await fetch(url, { dispatcher });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await read(response);
  } catch (error) {
    let root = error as Error & { code?: string };
    while (root.cause instanceof Error) root = root.cause;
    throw new Error(`cannot fetch ${url}: ${root.message || root.code}`, { cause: error });
  } finally {
    await dispatcher.destroy();
  }
}

export function downloadText(url: string): Promise<string> {
  return withResponse(url, (response) => response.text());
}

export function download(url: string, file: string, onProgress: (fraction: number) => void): Promise<void> {
  return withResponse(url, async ({ body, headers }) => {
    const size = Number(headers.get("content-length"));
    async function* counted() {
      let received = 0;
      for await (const chunk of body ?? []) {
        received += chunk.length;
        if (size > 0) onProgress(Math.min(received / size, 1));
        yield chunk;
      }
    }
    await pipeline(counted, createWriteStream(file));
  });
}
