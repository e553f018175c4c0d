// The fields of a write that waits for approval, as a person can read them.
import { parseWithDigits } from "../exact-json.js";
import type { Write } from "../host/protocol.js";

export type Field = [name: string, value: string];

function flattened(value: unknown, path: string): Field[] {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (members.length === 0) return [[path || "Content", typeof value === "string" ? value : JSON.stringify(value)]];
  const nameOf = (key: string) => (Array.isArray(value) ? key : key.replace(/^\d+:/, ""));
  return members.flatMap(([key, member]) => flattened(member, path ? `${path}.${nameOf(key)}` : nameOf(key)));
}

/** A name may be sent twice, and servers differ in which they take. So each gets a number of its own. */
function withNumberedNames(json: string): string {
  let count = 0;
  return json.replace(/"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?/g, (whole, name, colon) =>
    colon ? `"${count++}:${name}":` : whole,
  );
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
    return flattened(parseWithDigits(withNumberedNames(body)), "");
  } catch {
    return body ? [["Content", body]] : [];
  }
}
