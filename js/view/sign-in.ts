// HTTP authentication, for which a browser has a box of its own.
import type { Protocol } from "devtools-protocol";
import type { PageRecord } from "../host/protocol.js";
import { make } from "./dom.js";
import { ignore, type PageEvent } from "./link.js";
import { closePrompt, openPrompt, show } from "./prompts.js";
import type { TabSession } from "./tab.js";

interface Credentials {
  username: string;
  password: string;
}

interface Attempt extends Credentials {
  origin: string;
  isSent: boolean;
}

let attempt: Attempt | undefined;
/** The tab in which the person has cancelled, until it leaves that page. */
let declined: TabSession | undefined;
let wasRefused = false;
/** The tab whose frame waits for the box that is open. */
let askingForFrame: TabSession | undefined;

function ask(origin: string, realm: string | undefined, answer: (given?: Credentials) => Promise<unknown>): void {
  const name = make("input", { ariaLabel: "Name", placeholder: "Name", autocapitalize: "off", autocomplete: "off" });
  const password = make("input", {
    ariaLabel: "Password",
    placeholder: "Password",
    type: "password",
    autocomplete: "off",
  });
  show({
    kind: "sign-in",
    title: `Sign in to ${new URL(origin).host}`,
    text: [wasRefused && "That name and password were not accepted.", realm && `The site says: “${realm}”`]
      .filter(Boolean)
      .join("\n"),
    fields: [name, password],
    accept: "Sign in",
    cancel: "Cancel",
    answer(isAccepted) {
      wasRefused = false;
      return answer(isAccepted ? { username: name.value, password: password.value } : undefined);
    },
  });
}

async function signIn(tab: TabSession, begun: Attempt, url: string): Promise<void> {
  attempt = begun;
  try {
    await tab.send("Page.navigate", { url: url.split("#")[0] as string });
  } finally {
    attempt = undefined;
  }
}

function askForFrame(tab: TabSession, { requestId, authChallenge }: Protocol.Fetch.AuthRequiredEvent): void {
  askingForFrame = tab;
  ask(authChallenge.origin, authChallenge.realm, (given) => {
    askingForFrame = undefined;
    const authChallengeResponse = given
      ? { response: "ProvideCredentials" as const, ...given }
      : { response: "CancelAuth" as const };
    return tab.send("Fetch.continueWithAuth", { requestId, authChallengeResponse });
  });
}

export function followSignIn(tab: TabSession, { method, params }: PageEvent): void {
  if (method === "Page.frameStartedLoading" && params.frameId === tab.targetId) {
    declined = undefined;
    askingForFrame = undefined;
  }
  if (method !== "Fetch.authRequired") return;
  const { requestId, authChallenge, frameId } = params;
  const isSites = authChallenge.source !== "Proxy";
  if (isSites && frameId !== tab.targetId && !openPrompt()) return askForFrame(tab, params);
  // They go once, and only to the site that the box has named.
  const given = attempt?.origin === authChallenge.origin && isSites && !attempt.isSent ? attempt : undefined;
  wasRefused = attempt !== undefined && !given;
  if (given) given.isSent = true;
  const authChallengeResponse = given
    ? { response: "ProvideCredentials" as const, username: given.username, password: given.password }
    : { response: isSites && frameId !== tab.targetId ? ("CancelAuth" as const) : ("Default" as const) };
  tab.send("Fetch.continueWithAuth", { requestId, authChallengeResponse }).catch(ignore);
}

export function offerSignIn(tab: TabSession | undefined, page: PageRecord | undefined): void {
  if (tab && tab === askingForFrame) return;
  if (!tab || !page?.challenge || !URL.canParse(page.url)) {
    declined = undefined;
    return closePrompt("sign-in");
  }
  if (attempt || openPrompt() || declined === tab) return;
  const { origin } = new URL(page.url);
  ask(origin, /realm="([^"]*)"/i.exec(page.challenge)?.[1], async (given) => {
    if (given) return signIn(tab, { origin, ...given, isSent: false }, page.url);
    declined = tab;
    // The browser's own box, which nobody sees, would keep all input from the page.
    await tab.send("Page.stopLoading");
  });
}
