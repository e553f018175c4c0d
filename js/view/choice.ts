// Which space and which tab the view shows. It never moves to another space by itself.
import type { DetailedSpaces, PageRecord, RecordSummary, SpaceDetails } from "../host/protocol.js";

export interface Scene extends DetailedSpaces {
  /** Of the chosen space, also once that has closed. */
  spaceId: number | undefined;
  space: SpaceDetails | undefined;
  record: RecordSummary | undefined;
  page: PageRecord | undefined;
  /** The one that the agent works in. */
  agentsPage: PageRecord | undefined;
}

export function isYours(space: SpaceDetails | undefined): boolean {
  return space !== undefined && space.ownership !== "agent";
}

export class Choice {
  #last: Scene | undefined;
  /** The person's own. Without one the view follows the agent. */
  #tab: string | undefined;
  #hadControl = false;

  /** To choose the agent's tab, or none, is to follow the agent again. */
  chooseTab(targetId: string | undefined): void {
    const isAgents = targetId === this.#last?.agentsPage?.targetId && !isYours(this.#last?.space);
    this.#tab = isAgents ? undefined : targetId;
  }

  sceneOf(known: DetailedSpaces, hash: string): Scene {
    const { taskSpaces, records } = known;
    const ids = [...taskSpaces.map(({ id }) => id), ...records.map(({ space }) => space)];
    const likeliest =
      taskSpaces.find(({ progress }) => progress === "waiting") ??
      taskSpaces.find(({ ownership }) => ownership === "agentDelegatedToUser") ??
      taskSpaces.findLast(({ createdBy }) => createdBy !== "user");
    // One who only watched a space that has closed has no keys on their way, and wants the next task.
    const isDone = !taskSpaces.some(({ id }) => id === this.#last?.spaceId) && !this.#hadControl && likeliest;
    const spaceId = ids.find((id) => `#${id}` === hash) ?? (isDone ? undefined : this.#last?.spaceId) ?? likeliest?.id;
    const space = taskSpaces.find(({ id }) => id === spaceId);
    if (spaceId !== this.#last?.spaceId) [this.#tab, this.#hadControl] = [undefined, false];
    if (space) this.#hadControl = isYours(space);
    const agentsPage =
      space?.pages.find(({ targetId }) => targetId === space.pointer?.target && space.progress === "working") ??
      space?.pages.find(({ active }) => active);
    const page = space && (this.#chosenPage(space) ?? agentsPage ?? space.pages[0]);
    return (this.#last = {
      ...known,
      spaceId,
      space,
      record: records.find((one) => one.space === spaceId),
      page,
      agentsPage,
    });
  }

  #chosenPage(space: SpaceDetails): PageRecord | undefined {
    const { pages, id } = space;
    const before = this.#last?.space?.id === id ? this.#last : undefined;
    const isNew = (targetId: string) => !before?.space?.pages.some((one) => one.targetId === targetId);
    const popup = pages.find(
      ({ targetId, opener }) => before?.page && opener === before.page.targetId && isNew(targetId),
    );
    if (popup && isYours(space)) this.#tab = popup.targetId;
    const withId = (wanted: string | undefined) => pages.find(({ targetId }) => targetId === wanted);
    if (this.#tab && !withId(this.#tab)) this.#tab = before?.page?.opener ?? undefined;
    return withId(this.#tab);
  }
}
