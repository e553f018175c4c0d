// The fields of a write that waits for approval, as a person can read them.
import { parseWithDigits } from "../exact-json.js";
import type { Write } from "../host/protocol.js";

export type Field = [name: string, value: string];

const DEEPEST = 6;

function flattened(value: unknown, path: string, depth = 0): Field[] {
  const members = typeof value === "object" && value !== null && depth < DEEPEST ? Object.entries(value) : [];
  if (members.length === 0) return [[path || "Content", typeof value === "string" ? value : JSON.stringify(value)]];
  return members.flatMap(([name, member]) => flattened(member, path ? `${path}.${name}` : name, depth + 1));
}

function partsOf(body: string, boundary: string): Field[] {
  return body.split(`--${boundary}`).flatMap((part): Field[] => {
    const [head = "", ...content] = part.split("\r\n\r\n");
    const [name, file] = [/ name="([^"]*)"/.exec(head)?.[1], /filename="([^"]*)"/.exec(head)?.[1]];
    return name === undefined
      ? []
      : [[name, file === undefined ? content.join("\r\n\r\n").trimEnd() : `the file ${file}`]];
  });
}

export function fieldsOf({ contentType, body }: Write): Field[] {
  const boundary = /boundary="?([^";]+)/.exec(contentType)?.[1];
  if (boundary) return partsOf(body, boundary);
  if (contentType.includes("urlencoded") && !/^\s*[[{]/.test(body)) return [...new URLSearchParams(body)];
  try {
    return flattened(parseWithDigits(body), "");
  } catch {
    return body ? [["Content", body]] : [];
  }
}
