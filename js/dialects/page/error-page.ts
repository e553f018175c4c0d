// Stops the steps once one of them has led to an error page.
import { type Binding, enter } from "../binding.js";

export const GO_ON = "To work on it all the same, give the next steps in a new command";

/** Whichever step has led there: a link or a form does as well as `open`. The error has the HTTP `status`. */
export async function expectNoErrorPage(binding: Binding): Promise<void> {
  const failed = await enter(binding, "passive", {}, ({ browser, targetId }) =>
    browser.hub?.ask("takeFailedLoad", { target: targetId }),
  );
  if (!failed) return;
  const cause = failed.status ? `HTTP ${failed.status}` : (failed.error ?? "it did not load");
  throw Object.assign(new Error(`the step led to an error page (${cause}). ${GO_ON}`), { status: failed.status });
}
