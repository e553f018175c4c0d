// Numbers the nodes that the engine and the hub speak of, without keeping any of them alive.
import type { Serial } from "../types.js";

const serials = new WeakMap<Node, Serial>();
const nodes = new Map<Serial, WeakRef<Node>>();
let lastSerial = 0;
let sweepAt = 50_000;

export function serialOf(node: Node): Serial {
  let serial = serials.get(node);
  if (serial === undefined) {
    serial = ++lastSerial;
    serials.set(node, serial);
    nodes.set(serial, new WeakRef(node));
    if (nodes.size > sweepAt) sweep();
  }
  return serial;
}

export function latestSerial(): Serial {
  return lastSerial;
}

/** A node that has been collected comes back as an element that is in no document. */
export function elementOf(serial: Serial): Element {
  return (nodes.get(serial)?.deref() as Element | undefined) ?? document.createElement("template");
}

function sweep(): void {
  for (const [serial, node] of nodes) if (!node.deref()) nodes.delete(serial);
  sweepAt = Math.max(sweepAt, nodes.size * 2);
}
