// `install`: a browser for a machine that has none.
import { addon } from "../../core.js";
import type { Options } from "../options.js";

export async function install({ browser }: Options): Promise<string> {
  return `A browser is at ${addon().findBrowser(browser.executable)}.`;
}
