// The box in which the view asks what a browser would ask outside the page, and the page's dialogs in it.
import type { Protocol } from "../cdp/protocol.js";
import { byId, complain, focusKeys, make, setText } from "./dom.js";
import { ignore } from "./link.js";
import type { TabSession } from "./tab.js";

export interface Prompt {
  kind: "dialog" | "picker" | "suggestions" | "files" | "sign-in" | "resend";
  title: string;
  text?: string;
  fields?: HTMLElement[];
  accept?: string;
  cancel?: string;
  answer(isAccepted: boolean): Promise<unknown> | undefined;
}

/** Keys this close to each other are one run of typing, which was meant for the page. */
const PAUSE_MS = 700;

let open: Prompt | undefined;
let typedAt = -Infinity;
let isIgnoringKeys = false;

export function noteTyping(): void {
  typedAt = performance.now();
}

export function isTyping(): boolean {
  return performance.now() - typedAt < PAUSE_MS;
}

export function openPrompt(): Prompt | undefined {
  return open;
}

export function show(prompt: Prompt): void {
  open = prompt;
  setText("prompt-title", prompt.title);
  setText("prompt-text", prompt.text ?? "");
  setText("accept", prompt.accept ?? "");
  setText("cancel", prompt.cancel ?? "");
  byId("prompt-field").replaceChildren(...(prompt.fields ?? []));
  byId("prompt").hidden = false;
  // The person has opened a picker, but a dialog comes unasked.
  isIgnoringKeys = prompt.kind === "dialog" && isTyping();
  if (prompt.accept && prompt.kind !== "suggestions") (prompt.fields?.[0] ?? byId("prompt")).focus();
  if (prompt.kind === "dialog") (prompt.fields?.[0] as HTMLInputElement | undefined)?.select();
}

/** With a `kind`, only one of that kind. */
export function closePrompt(kind?: Prompt["kind"]): void {
  if (kind && open?.kind !== kind) return;
  const hadFocus = byId("prompt").contains(document.activeElement);
  open = undefined;
  byId("prompt").hidden = true;
  byId("prompt-field").replaceChildren();
  if (hadFocus) focusKeys();
}

export function answer(isAccepted: boolean): void {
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
  form.addEventListener("pointerdown", () => (isIgnoringKeys = false));
  form.addEventListener("input", () => (isIgnoringKeys = false));
  form.addEventListener("keydown", (event) => {
    isIgnoringKeys &&= isTyping();
    if (isIgnoringKeys) {
      noteTyping();
      event.preventDefault();
    } else if (event.key === "Escape") answer(false);
    else if (event.key === "Enter" && event.target === form && !event.repeat && open?.kind === "dialog") {
      event.preventDefault();
      answer(true);
    }
  });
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
  if (!tab.hasControl) return show({ kind: "dialog", ...said, answer: ignore });
  const fields = type === "prompt" ? [make("input", { value: defaultPrompt ?? "", ariaLabel: "Answer" })] : [];
  show({
    kind: "dialog",
    ...said,
    fields,
    accept: isLeaving ? "Leave" : "OK",
    cancel: type === "alert" ? undefined : "Cancel",
    answer: (accept) => tab.send("Page.handleJavaScriptDialog", { accept, promptText: fields[0]?.value }),
  });
}
