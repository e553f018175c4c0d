// Finds a target's elements: the browser supplies refs and roles, and the page runs the rest.
import { type Loose, messageOf } from "../../core.js";
import * as dom from "../in-page/dom.js";
import * as query from "../in-page/query.js";
import type { Query } from "../in-page/types.js";
import { framedRef } from "../page/snapshot.js";
import { isSessionLost } from "../poll.js";
import { callSource, type Handle, type Handles } from "../remote.js";
import type { Session } from "../session.js";
import { withLibrary } from "../source.js";
import { frameSession, unlessRefused } from "./frames.js";
import { patternOf, type RoleOptions, type Step } from "./selector.js";

/** Node ids have 31 bits; a larger ref is in a cross-process frame. */
const LARGEST_NODE_ID = 2 ** 31 - 1;
const ROLE_NAMES: Record<string, string> = { img: "image", presentation: "none" };
const STATES = ["checked", "disabled", "expanded", "pressed", "selected"] as const;

let engine: string | undefined;

/** Returns a handle on an array of the elements. */
export async function resolve(page: Session, steps: Step[], handles: Handles): Promise<Handle> {
  const inPage = (expression: string) => handles.make(page, "Runtime.evaluate", { expression });
  const [first] = steps;
  let root = first?.kind === "ref" ? await nodeOfRef(page, first.id, handles) : undefined;
  if (first?.kind === "ref" && !root) return inPage("[]");

  const given: Handle[] = [];
  const supply = (nodes: (Handle | undefined)[], isRoot: boolean): Query => {
    const from = given.length;
    for (const node of nodes) if (node) given.push(node);
    return { kind: "given", from, to: given.length, isRoot };
  };
  const translate = async (chain: Step[]): Promise<Query[]> => {
    const queries: Query[] = [];
    for (const step of chain) {
      if (step.kind === "has") queries.push({ ...step, inner: await translate(step.inner) });
      else if (step.kind === "ref")
        queries.push(supply([step === first ? root : await nodeOfRef(page, step.id, handles)], step === first));
      else if (step.kind === "role")
        queries.push(supply(await nodesByRole((root ??= await inPage("document")), step), false));
      else queries.push(step);
    }
    return queries;
  };
  const queries = await translate(steps);
  engine ??= withLibrary(query.findAll, dom, query);
  try {
    const realm = root ?? given[0];
    return await (realm ? realm.derive(engine, [queries], given) : inPage(callSource(engine, null, queries)));
  } catch (error) {
    const invalid = /SyntaxError: .*?('.*' is not a valid (selector|XPath expression))/s.exec(messageOf(error));
    throw invalid ? new SyntaxError(invalid[1]) : error;
  }
}

async function nodeOfRef(page: Session, id: number, handles: Handles): Promise<Handle | undefined> {
  if (id <= LARGEST_NODE_ID) return nodeIfThere(page, id, handles);
  const ref = await framedRef(page.targetId, id);
  const session = ref?.frameId && (await frameSession(page, ref.frameId).catch(unlessRefused));
  return session ? nodeIfThere(session, ref.backendNodeId, handles) : undefined;
}

async function nodeIfThere(session: Session, backendNodeId: number, handles: Handles): Promise<Handle | undefined> {
  try {
    const node = await handles.node(session, backendNodeId);
    return node.objectId ? node : undefined;
  } catch (error) {
    if (isSessionLost(error)) throw error;
    return unlessRefused(error);
  }
}

/** From the accessibility tree, so that roles and names are those that the snapshot shows. */
async function nodesByRole(root: Handle, { role, options }: Step & { kind: "role" }): Promise<(Handle | undefined)[]> {
  const params = { objectId: root.objectId, role: Object.hasOwn(ROLE_NAMES, role) ? ROLE_NAMES[role] : role };
  const nodes: Loose[] = (await root.session.send("Accessibility.queryAXTree", params)).nodes;
  const matching = nodes.filter((node) => node.backendDOMNodeId && fitsRole(node, options));
  return Promise.all(matching.map((node) => nodeIfThere(root.session, node.backendDOMNodeId, root.group)));
}

function fitsRole(node: Loose, options: RoleOptions): boolean {
  const property = (name: string) => node.properties?.find((one: Loose) => one.name === name)?.value.value;
  return (
    (!node.ignored || Boolean(options.includeHidden)) &&
    (options.name === undefined ||
      query.fits(node.name?.value ?? "", patternOf("name", options.name, options.exact ?? true))) &&
    (options.level === undefined || property("level") === options.level) &&
    STATES.every((state) => options[state] === undefined || (String(property(state)) === "true") === options[state])
  );
}
