// What a failed locator call adds to its error, with refs that the next call can use.
import { Operation } from "../../cdp/operation.js";
import { printable } from "../../core.js";
import type { Mention, Query } from "../../injected/types.js";
import type { Page } from "../page.js";
import type { Element, World } from "../world.js";
import type { SelectorChain } from "./selector.js";

const MOST_FRAMES = 5;
const MOST_MATCHES = 5;
const EXPLAINING_MS = 10_000;

/** Each mention with a ref after it. Only our own host has refs to give. */
export async function withRefs(page: Page, world: World, mentions: Mention[], operation: Operation): Promise<string[]> {
  const { hub } = page.browser;
  if (!hub || mentions.length === 0) return mentions.map(({ words }) => printable(words));
  const spare = await hub.ask("newRefs", { target: page.targetId, count: mentions.length }, operation);
  const serials = mentions.map(({ serial }) => serial);
  const refs = await world.call(operation, "giveRefs", serials, spare);
  return mentions.map(({ words }, index) => `${printable(words)} @${refs[index]}`);
}

/** In the order of the matches, each with what tells it from the others. */
export async function describeMatches(page: Page, elements: Element[], operation: Operation): Promise<string[]> {
  const worlds = [...new Set(elements.map(({ world }) => world))];
  const lines = worlds.map(async (world) => {
    const serials = elements.filter((element) => element.world === world).map(({ serial }) => serial);
    const words = await world.call(operation, "read", serials, "description");
    return withRefs(
      page,
      world,
      serials.map((serial, at) => ({ serial, words: words[at] as string })),
      operation,
    );
  });
  return (await Promise.all(lines)).flat();
}

/** A hint is only a help, and the timeout is the error to tell. */
function unlessFailing(hint: Promise<string>): Promise<string> {
  return hint.catch(() => "");
}

export function nearestMatches(page: Page, { steps }: SelectorChain): Promise<string> {
  const asSelector = (step: Query) => (step.kind === "words" && step.parts[0]?.selector) || step;
  const queries = steps.filter((step): step is Query => step.kind !== "frame").map(asSelector);
  const operation = new Operation(0);
  const look = async () => {
    if (queries.length < steps.length) return "";
    const frames = [page.frames.top, ...(await page.frames.children(operation))].slice(0, MOST_FRAMES);
    const lines = await Promise.all(
      frames.map(async (frame) => {
        const world = await frame.world(operation);
        return withRefs(page, world, await world.call(operation, "nearestMatches", queries), operation);
      }),
    );
    const nearest = lines.flat().slice(0, MOST_MATCHES);
    return nearest.length > 0 ? listed(" The nearest matches", nearest) : "";
  };
  return unlessFailing(look());
}

export function coverHint(page: Page, { world, serial }: Element): Promise<string> {
  const operation = new Operation(0);
  const look = async () => {
    if (!page.browser.hub) return "";
    const buttons = await world.call(operation, "waysOutOf", serial);
    const [cover, ...ways] = await withRefs(page, world, [{ serial, words: "The cover is" }, ...buttons], operation);
    return `. ${cover}${ways.length > 0 ? `, with the buttons ${ways.join(", ")}` : ""}`;
  };
  return unlessFailing(look());
}

/** Why words name no one thing, with the candidates of each frame that has some. */
export async function explainWords(
  page: Page,
  { parts, wanted }: Query & { kind: "words" },
  found: Element[],
): Promise<{ reason: string; isOutOfReach?: boolean }> {
  const operation = new Operation(EXPLAINING_MS);
  const worlds =
    found.length > 0 ? [...new Set(found.map(({ world }) => world))] : [await page.frames.top.world(operation)];
  if (worlds.length > 1) {
    const lines = await describeMatches(page, found.slice(0, 2 * MOST_MATCHES), operation);
    return { reason: listed(`it fits ${found.length} things, in several frames. Name one`, lines) };
  }
  const world = worlds[0] as World;
  const { problem, candidates, others, isOutOfReach } = await world.call(operation, "explainWords", parts, wanted);
  const lines = [
    ...(await withRefs(page, world, candidates, operation)),
    ...(others > 0 ? [`and ${others} more`] : []),
  ];
  return { reason: lines.length > 0 ? listed(problem, lines) : problem, isOutOfReach };
}

function listed(heading: string, lines: string[]): string {
  return `${heading}:${lines.map((line) => `\n  ${line}`).join("")}`;
}
