// Leaves out of requests what the agent has typed into sensitive fields.
import type { Operation } from "../../cdp/operation.js";
import type { Page } from "../page.js";
import { withoutTyped } from "../secrets.js";
import type { Exchange } from "./exchanges.js";

export async function hideTypedIn(page: Page, exchanges: Exchange[], operation: Operation): Promise<void> {
  const parts = exchanges.map(({ sent, response, wireRequestHeaders, wireResponseHeaders, messages }) => {
    return { sent, response, wireRequestHeaders, wireResponseHeaders, messages };
  });
  const shown = await withoutTyped(page, parts, operation);
  for (const [at, exchange] of exchanges.entries()) Object.assign(exchange, shown[at]);
}
