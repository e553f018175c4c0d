// HTTP authentication, for which a browser has a box of its own.
import type { PageRecord } from "../host/protocol.js";
import { make } from "./dom.js";
import { ignore, type PageEvent } from "./link.js";
import { closePrompt, openPrompt, show } from "./prompts.js";
import type { TabSession } from "./tab.js";

interface Attempt {
  tab: TabSession;
  origin: string;
  username: string;
  password: string;
  isSent: boolean;
}

let attempt: Attempt | undefined;
/** The tab in which the person has cancelled, until it leaves that page. */
let declined: TabSession | undefined;
let wasRefused = false;

async function signIn(begun: Attempt, url: string): Promise<void> {
  const { tab } = (attempt = begun);
  try {
    await tab.send("Fetch.enable", { handleAuthRequests: true, patterns: [{ resourceType: "Document" }] });
    await tab.send("Page.navigate", { url: url.split("#")[0] as string });
  } finally {
    await tab.send("Fetch.disable").catch(ignore);
    attempt = undefined;
  }
}

export function followSignIn(tab: TabSession, { method, params }: PageEvent): void {
  if (method === "Fetch.requestPaused")
    tab.send("Fetch.continueRequest", { requestId: params.requestId }).catch(ignore);
  if (method !== "Fetch.authRequired") return;
  const { requestId, authChallenge } = params;
  // They go once, and only to the site that the box has named.
  const given =
    attempt?.origin === authChallenge.origin && authChallenge.source !== "Proxy" && !attempt.isSent
      ? attempt
      : undefined;
  wasRefused = !given;
  if (given) given.isSent = true;
  const authChallengeResponse = given
    ? { response: "ProvideCredentials" as const, username: given.username, password: given.password }
    : { response: "Default" as const };
  tab.send("Fetch.continueWithAuth", { requestId, authChallengeResponse }).catch(ignore);
}

export function offerSignIn(tab: TabSession | undefined, page: PageRecord | undefined): void {
  if (!tab || !page?.challenge || !URL.canParse(page.url)) {
    declined = undefined;
    return closePrompt("sign-in");
  }
  if (attempt || openPrompt() || declined === tab) return;
  const { origin, host } = new URL(page.url);
  const realm = /realm="([^"]*)"/i.exec(page.challenge)?.[1];
  const name = make("input", { ariaLabel: "Name", placeholder: "Name", autocapitalize: "off", autocomplete: "off" });
  const password = make("input", {
    ariaLabel: "Password",
    placeholder: "Password",
    type: "password",
    autocomplete: "off",
  });
  show({
    kind: "sign-in",
    title: `Sign in to ${host}`,
    text: [wasRefused && "That name and password were not accepted.", realm && `The site says: “${realm}”`]
      .filter(Boolean)
      .join("\n"),
    fields: [name, password],
    accept: "Sign in",
    cancel: "Cancel",
    answer(isAccepted) {
      wasRefused = false;
      if (isAccepted)
        return signIn({ tab, origin, username: name.value, password: password.value, isSent: false }, page.url);
      declined = tab;
      return undefined;
    },
  });
}
