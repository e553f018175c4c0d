// Which nodes have a listener for the pointer. No script can see that, so the hub names them by Chromium's node ids.

/** Past this many, the hub is asked for the nodes again. */
const MOST_KNOWN_IDS = 200_000;

const nodeIds = new WeakMap<Node, number>();
const knownIds = new Set<number>();

/** The ids whose nodes the hub has yet to hand over. */
export function unknownListeners(ids: number[]): number[] {
  if (knownIds.size > MOST_KNOWN_IDS) knownIds.clear();
  return ids.filter((id) => !knownIds.has(id));
}

export function noteListeners(ids: number[], ...nodes: Node[]): void {
  for (const [index, id] of ids.entries()) {
    nodeIds.set(nodes[index] as Node, id);
    knownIds.add(id);
  }
}

/** For one reading of the page, since readings overlap. Without `ids`, those that earlier readings were told of. */
export function listenersAmong(ids: number[] | undefined): (node: Node) => boolean {
  if (!ids) return (node) => nodeIds.has(node);
  const listening = new Set<number | undefined>(ids);
  return (node) => listening.has(nodeIds.get(node));
}
