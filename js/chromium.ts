import { Connection } from "./host/connection.js";
import { openHost } from "./host/ego.js";
import { connectPlan, keeperPlan, launchPlan } from "./host/plans.js";
import type { AttachOptions, ChromiumHost, ConnectOptions, LaunchOptions } from "./host/types.js";

export type * from "./host/types.js";

/** Starts a browser that ends with this process. */
export async function launch(options: LaunchOptions = {}): Promise<ChromiumHost> {
  return openHost(new Connection(launchPlan(options)));
}

/** Drives a running browser at `ws://…`, `http://127.0.0.1:9222` or a bare port, and never closes it. */
export async function connect(endpoint: string | number, options: ConnectOptions = {}): Promise<ChromiumHost> {
  return openHost(new Connection(connectPlan(endpoint, options)));
}

/** Joins the keeper's browser, which outlives this process, and starts it if need be. */
export async function attach(options: AttachOptions = {}): Promise<ChromiumHost> {
  return openHost(new Connection(keeperPlan("start", options)));
}
