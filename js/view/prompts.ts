// What a browser shows outside the page: dialogs, the list of a `<select>`, and the file picker.
import type { Protocol } from "../cdp/protocol.js";
import type { ListedOption } from "../injected/for-view.js";
import { byId, complain, make, setText } from "./dom.js";
import { ignore } from "./link.js";
import { Frame, type TabSession } from "./tab.js";

interface Prompt {
  title: string;
  text?: string;
  field?: HTMLElement;
  accept?: string;
  cancel?: string;
  answer(isAccepted: boolean): Promise<unknown> | undefined;
}

const PART_BYTES = 6 << 20;
const MOST_ROWS = 10;

let open: Prompt | undefined;

function show(prompt: Prompt): void {
  open = prompt;
  setText("prompt-title", prompt.title);
  setText("prompt-text", prompt.text ?? "");
  setText("accept", prompt.accept ?? "");
  setText("cancel", prompt.cancel ?? "");
  byId("prompt-field").replaceChildren(prompt.field ?? "");
  byId("prompt").hidden = false;
  if (prompt.accept) (prompt.field ?? byId("accept")).focus();
}

export function closePrompt(): void {
  const hadFocus = byId("prompt").contains(document.activeElement);
  open = undefined;
  byId("prompt").hidden = true;
  byId("prompt-field").replaceChildren();
  if (hadFocus) byId("keys").focus({ preventScroll: true });
}

function answer(isAccepted: boolean): void {
  const prompt = open;
  closePrompt();
  prompt?.answer(isAccepted)?.catch(complain);
}

export function setUpPrompts(): void {
  const form = byId<HTMLFormElement>("prompt");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    answer(true);
  });
  form.addEventListener("keydown", ({ key }) => key === "Escape" && answer(false));
  byId("cancel").addEventListener("click", () => answer(false));
}

export function offerDialog(
  tab: TabSession,
  { type, message, url, defaultPrompt }: Protocol.Page.JavascriptDialogOpeningEvent,
) {
  const isLeaving = type === "beforeunload";
  const site = (URL.canParse(url) && new URL(url).host) || "This page";
  const said = isLeaving
    ? { title: "Leave this page?", text: "Your changes may not be saved." }
    : { title: `${site} says`, text: message };
  if (!tab.hasControl) return show({ ...said, answer: ignore });
  const field = type === "prompt" ? make("input", { value: defaultPrompt ?? "", ariaLabel: "Answer" }) : undefined;
  show({
    ...said,
    field,
    accept: isLeaving ? "Leave" : "OK",
    cancel: type === "alert" ? undefined : "Cancel",
    answer: (accept) => tab.send("Page.handleJavaScriptDialog", { accept, promptText: field?.value }),
  });
}

function listOf(options: ListedOption[]): HTMLSelectElement {
  const rows = options.length + new Set(options.map(({ group }) => group)).size;
  const list = make("select", { size: Math.min(Math.max(rows, 2), MOST_ROWS), ariaLabel: "Options" });
  let holder: HTMLSelectElement | HTMLOptGroupElement = list;
  for (const [at, { index, label, group, selected, disabled }] of options.entries()) {
    if (group !== options[at - 1]?.group) holder = group ? list.appendChild(make("optgroup", { label: group })) : list;
    holder.append(make("option", { value: String(index), selected, disabled }, label));
  }
  list.addEventListener(
    "click",
    ({ target }) => target instanceof HTMLOptionElement && !target.disabled && answer(true),
  );
  list.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    answer(true);
  });
  return list;
}

/** Call after input that may have opened a `<select>`. */
export async function offerOpenList(tab: TabSession): Promise<void> {
  const frame = await tab.focusedFrame();
  const options = await frame?.call("openList").catch(ignore);
  if (!frame || !options) return;
  // The browser's own list, which no picture shows, would take the next input.
  for (const type of ["rawKeyDown", "keyUp"] as const)
    tab.send("Input.dispatchKeyEvent", { type, key: "Escape", windowsVirtualKeyCode: 27 }).catch(ignore);
  const field = listOf(options);
  show({
    title: "Choose an option",
    field,
    accept: "Choose",
    cancel: "Cancel",
    answer: (isAccepted) => (isAccepted && field.value ? frame.call("choose", Number(field.value)) : undefined),
  });
}

function base64Of(part: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).replace(/^.*,/, "")));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(part);
  });
}

/** By their contents, since the person's files may be on another machine than the browser. */
async function upload(frame: Frame, backendNodeId: number, files: File[]): Promise<void> {
  const described = files.map(({ name, type }) => ({ key: crypto.randomUUID(), name, type }));
  for (const [index, { key }] of described.entries()) {
    const file = files[index] as File;
    for (let at = 0; at < file.size; at += PART_BYTES)
      await frame.call("addFilePart", key, await base64Of(file.slice(at, at + PART_BYTES)));
  }
  await frame.setFiles(backendNodeId, described);
}

export function offerFilePicker(
  tab: TabSession,
  sessionId: string,
  { frameId, mode, backendNodeId }: Protocol.Page.FileChooserOpenedEvent,
) {
  if (backendNodeId === undefined)
    return complain(new Error("This page uses a kind of file picker that the view cannot show."));
  const field = make("input", { type: "file", multiple: mode === "selectMultiple", ariaLabel: "Files" });
  show({
    title: `The page asks for ${field.multiple ? "files" : "a file"}`,
    field,
    accept: "Send",
    cancel: "Cancel",
    async answer(isAccepted) {
      const files = [...(field.files ?? [])];
      if (isAccepted && files.length > 0)
        await upload(await Frame.open(tab.link, sessionId, frameId), backendNodeId, files);
    },
  });
}
