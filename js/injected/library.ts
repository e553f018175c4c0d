// All that the engine and the hub call in a page. It runs in an isolated world, which the page cannot see or change.
// No call waits on a timer, since none fires where scripts are disabled.
import { devServerError } from "./action/activity/ailments.js";
import { isStarting, stageOfBuilding } from "./action/activity/busy.js";
import { isFormRefused, watchEffects } from "./action/activity/effects.js";
import {
  activityAfterAnswer,
  activityAtRest,
  beginAction,
  countOfElementsIfGrowing,
  endWait,
  pageActivity,
} from "./action/activity/log.js";
import { awaitFrames, awaitReaction } from "./action/activity/rest.js";
import { inheritToasts } from "./action/activity/toasts.js";
import { aimAt, findAndAim, findAndOpen } from "./action/aiming.js";
import { viewCalendar } from "./action/calendar.js";
import * as cells from "./action/cells.js";
import * as controls from "./action/choices.js";
import { hasTakenAsCommand } from "./action/command-lists.js";
import * as contents from "./action/contents.js";
import { dropdownKindOf, hasSeveralPressed } from "./action/dropdown-kind.js";
import { dropdownOf, watchDropdown } from "./action/dropdown.js";
import { offsetOfDrop } from "./action/dropping.js";
import * as editing from "./action/editing.js";
import { beginEntry, readEntry } from "./action/entries.js";
import * as fields from "./action/fields.js";
import { refocusRedrawn, takesNoText } from "./action/focus.js";
import { outOfFrame } from "./action/frame-points.js";
import { keepsOldValue } from "./action/kept-values.js";
import { focusedDropdownField, leaveField, leaveFor, returnToField } from "./action/leaving.js";
import { waysOutOf } from "./action/obstacles.js";
import { coverOf } from "./action/pointing.js";
import { endGuard, resumePress } from "./action/press-guard.js";
import { readRange, readSegments } from "./action/range.js";
import { scrollPart } from "./action/scrolling.js";
import { explainWords } from "./find/candidates.js";
import { find, noteReveal, select } from "./find/finding.js";
import { nearestMatches } from "./find/nearest.js";
import { showsText } from "./find/showing.js";
import * as undrawn from "./find/undrawn.js";
import { endOfTable, hasPagedTable, hasPartlyHeldTable, tableScrollers } from "./find/unloaded.js";
import { findDelegatedHandlers } from "./model/clickable.js";
import { descriptionOf, isEditable, isEnabled } from "./model/controls.js";
import { noteChoice } from "./model/input.js";
import { noteListeners, unknownListeners } from "./model/listeners.js";
import { elementOf, serialOf } from "./model/nodes.js";
import { sensitiveFields } from "./model/sensitive.js";
import { followChanges } from "./model/states.js";
import { innerTextOf } from "./model/text.js";
import { noteShadowNodes } from "./model/tree.js";
import { isVisible } from "./model/visibility.js";
import { content, measureView, scrollPageBy } from "./page.js";
import type { Point, Serial, TargetPart, Verdict, Wanted } from "./types.js";
import { bindNodeId, bindRefs, explainRef, foldOfRef, forgetRefs, giveRefs } from "./views/identity/refs.js";
import { type Aspect, inspect } from "./views/inspection.js";
import { markdownBlocks } from "./views/markdown.js";
import { beginNewContent, capture } from "./views/outline/capture.js";
import { mayHaveGrown } from "./views/outline/unread.js";
import { drawOn, marksOf } from "./views/picture/marks.js";
import { placedTexts, survey } from "./views/picture/survey.js";
import { placeOfRows, readPager, readRows, type RowsRequest, scrollColumns, scrollRows } from "./views/rows/reading.js";
import { describe, describeFocus, describePoint } from "./views/step/describe.js";
import { takeNews } from "./views/step/news.js";
import { readValueNamed } from "./views/value.js";

const EVENT_CLASSES: [RegExp, new (type: string, init: EventInit) => Event][] = [
  [/^key/, KeyboardEvent],
  [/^pointer/, PointerEvent],
  [/^(mouse|click|dblclick|auxclick|contextmenu)/, MouseEvent],
  [/^(drag|drop)/, DragEvent],
  [/^(focus|blur)/, FocusEvent],
  [/^wheel/, WheelEvent],
];

/** The same function, for a caller that has the element's serial. */
function on<Args extends unknown[], T>(work: (element: Element, ...args: Args) => T) {
  return (serial: Serial, ...args: Args): T => work(elementOf(serial), ...args);
}

/** Like `on`, but an element that has left the page is a reason to look again. */
function checking<Args extends unknown[], T>(check: (element: Element, ...args: Args) => Verdict<T>) {
  return on((element, ...args: Args): Verdict<T> =>
    element.isConnected ? check(element, ...args) : { waiting: "the element keeps being replaced" },
  );
}

const READERS = {
  textContent: (element: Element) => element.textContent ?? "",
  innerText: innerTextOf,
  innerHTML: (element: Element) => element.innerHTML,
  isEnabled,
  isEditable,
  isVisible: (element: Element) => isVisible(element),
  description: descriptionOf,
};
export type Readings = { [What in keyof typeof READERS]: ReturnType<(typeof READERS)[What]> };

function dispatch(element: Element, type: string, init: EventInit): void {
  const EventClass = EVENT_CLASSES.find(([types]) => types.test(type))?.[1] ?? Event;
  element.dispatchEvent(new EventClass(type, { bubbles: true, cancelable: true, composed: true, ...init }));
}

function corners(element: Element): Verdict<Point[] | null> {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return {
    value: isVisible(element)
      ? [
          { x: left, y: top },
          { x: right, y: top },
          { x: left, y: bottom },
          { x: right, y: bottom },
        ]
      : null,
  };
}

const functions = {
  find,
  nearestMatches,
  explainWords: (parts: TargetPart[], wanted: Wanted) => explainWords(parts, wanted, select),
  showsText,
  hasSeveralPressed: on(hasSeveralPressed),
  readValueNamed: checking(readValueNamed),
  scrollPart,
  read: (serials: Serial[], what: keyof Readings) => serials.map((serial) => READERS[what](elementOf(serial))),
  getAttribute: on((element, name: string) => element.getAttribute(name)),
  readValue: checking(fields.readValue),
  readChecked: checking(controls.readChecked),
  readToggle: on(controls.readToggle),
  isStillChecked: on(controls.isStillChecked),
  togglerOf: on(controls.togglerOf),
  waysOutOf: on(waysOutOf),
  giveRefs,
  corners: checking(corners),
  outOfFrame: on((owner, points: Point[]) => points.map((point) => outOfFrame(owner, point))),
  checkActionability: checking(aimAt),
  findAndAim,
  findAndOpen,
  endGuard,
  resumePress,
  offsetOfDrop: on((destination, source: Serial) => offsetOfDrop(destination, elementOf(source))),
  awaitFrames,
  awaitReaction,
  dispatch: on(dispatch),
  takeFocus: checking(fields.takeFocus),
  blur: on((element) => (element as HTMLElement).blur()),
  focusForKeys: checking(fields.focusForKeys),
  openField: checking(fields.openField),
  setValue: on(fields.setValue),
  approachValue: on(fields.approachValue),
  closeField: on(fields.closeField),
  isSafeToActivate: on(fields.isSafeToActivate),
  selectText: on(fields.selectText),
  caretToFirstGap: on(fields.caretToFirstGap),
  leaveField: on(leaveField),
  focusedDropdownField,
  keepsOldValue: on(keepsOldValue),
  leaveFor: (field: Serial, next: Serial | null) => leaveFor(elementOf(field), next === null ? null : elementOf(next)),
  returnToField: on(returnToField),
  refocusRedrawn: on(refocusRedrawn),
  takesNoText,
  readContents: on(contents.readContents),
  beginEntry: on(beginEntry),
  readEntry: on(readEntry),
  readFocused: contents.readFocused,
  watchSecret: on(contents.watchSecret),
  keepsSecret: on(contents.keepsSecret),
  paste: fields.paste,
  findOptions: checking(controls.findOptions),
  chooseOptions: on(controls.chooseOptions),
  heldOptions: on(controls.heldOptions),
  optionsOf: on(controls.optionsOf),
  hasTakenAsCommand,
  noteChoice: on(noteChoice),
  dropdownKindOf: checking(dropdownKindOf),
  watchDropdown: on(watchDropdown),
  viewDropdown: on((element) => dropdownOf(element).view()),
  spotOnDropdown: on((element) => dropdownOf(element).freeSpot()),
  scrollDropdown: on((element, to: "start" | "on") => dropdownOf(element).scroll(to)),
  focusDropdown: on((element) => dropdownOf(element).focus()),
  confineEscape: on((element) => dropdownOf(element).confineEscape()),
  pressBesideDropdown: on((element) => dropdownOf(element).pressBeside()),
  blurDropdown: on((element) => dropdownOf(element).blur()),
  isUncovered: on((element) => coverOf(element) === null),
  readRange: on(readRange),
  viewCalendar: on(viewCalendar),
  readSegments: on(readSegments),
  readRows: (serials: Serial[], request: RowsRequest) => readRows(serials.map(elementOf), request),
  placeOfRows,
  scrollRows,
  scrollColumns,
  longLists: undrawn.longLists,
  hasPagedTable,
  hasPartlyHeldTable,
  tableScrollers,
  endOfTable: on(endOfTable),
  placeInList: on(undrawn.placeInList),
  scrollList: on(undrawn.scrollList),
  advanceList: on(undrawn.advanceList),
  drawingOfList: on(undrawn.drawingOfList),
  searchScreen: on(undrawn.searchScreen),
  keyOfRowWith: on(undrawn.keyOfRowWith),
  cellUnder: on(undrawn.cellUnder),
  beginCell: on(cells.beginCell),
  editorOfCell: cells.editorOfCell,
  readCell: cells.readCell,
  viewEditor: on(editing.viewEditor),
  partlyDrawnEditors: editing.partlyDrawnEditors,
  enterEditor: on(editing.enterEditor),
  leaveEditor: editing.leaveEditor,
  copyFromEditor: on(editing.copyFromEditor),
  readPassages: checking(editing.readPassages),
  holdsField: on(editing.holdsField),
  endsOfPassage: checking(editing.endsOfPassage),
  findPassage: on(editing.findPassage),
  selectPassage: on(editing.selectPassage),
  isLinkSelected: editing.isLinkSelected,
  isPdf: () => document.contentType === "application/pdf",
  readPager: on(readPager),
  findFileInput: checking(controls.findFileInput),
  holdsFileInput: on(controls.holdsFileInput),
  watchFiles: on(controls.watchFiles),
  arrivedFiles: on(controls.arrivedFiles),
  unreadableFiles: on(controls.unreadableFiles),
  addFilePart: controls.addFilePart,
  setFiles: on(controls.setFiles),
  content,
  measureView,
  scrollPageBy,
  stageOfBuilding,
  countOfElementsIfGrowing,
  isStarting,
  markdownBlocks: (part: Serial | null) => markdownBlocks(part === null ? undefined : elementOf(part)),
  marksOf,
  inspect: (serials: Serial[], aspect: Aspect, name: string) =>
    serials.map((serial) => inspect(elementOf(serial), aspect, name)),
  selectAll: on(fields.selectAll),
  drawOn,
  capture,
  mayHaveGrown,
  inheritToasts,
  unknownListeners,
  bindRefs,
  explainRef,
  beginNewContent() {
    forgetRefs();
    beginNewContent();
  },
  beginAction() {
    followChanges();
    beginAction();
    watchEffects();
    return sensitiveFields();
  },
  sensitiveFields,
  survey,
  placedTexts,
  describe: on(describe),
  describeFocus,
  describePoint,
  takeNews,
  devServerError,
  isFormRefused,
  pageActivity,
  activityAtRest,
  activityAfterAnswer,
  endWait,
  isPresent: () => true,
  hasFold: (ref: number) => foldOfRef(ref) !== undefined,
  delegationProbe: () => `function () { return (${findDelegatedHandlers})(this) }`,
};

export type Library = typeof functions;

/** These take or give nodes, and so are called with handles. */
const withNodes = {
  serialOf,
  bindNodeId,
  noteListeners,
  noteShadowNodes: (_nodeIds: number[], ...nodes: Node[]) => noteShadowNodes(...nodes),
  trialFileInput: controls.trialFileInput,
  describeFiles: controls.describeFiles,
  nodesOf: (serials: Serial[]) => serials.map(elementOf),
  scopeOf(root: Serial | null) {
    noteReveal();
    return root !== null && root > 0 ? elementOf(root) : document;
  },
  spareNodes: (count: number) => Array.from({ length: count }, () => new Text()),
};

export type NodeFunction = keyof typeof withNodes;

function callWithJson(name: keyof Library, argument: string): string | Promise<string> {
  const result: unknown = Reflect.apply(functions[name], undefined, [JSON.parse(argument)]);
  return result instanceof Promise ? result.then((value) => JSON.stringify(value)) : JSON.stringify(result ?? null);
}

Object.assign(globalThis, { egoNative: { ...functions, ...withNodes, callWithJson } });
