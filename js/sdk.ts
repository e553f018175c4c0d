import type { Helpers } from "./sdk/context.js";

export { helperContext, type Helpers } from "./sdk/context.js";
export { helpersFor, installEgoSdk, type InstallOptions } from "./sdk/install.js";
export type { Locator } from "./dialects/page/locator.js";
export type { Page } from "./dialects/task-space/page.js";
export type { TaskSpace } from "./dialects/task-space/task-space.js";

// `/// <reference types="ego-native/sdk" />` lets an editor complete a script.
declare global {
  var page: Helpers["page"];
  var browser: Helpers["browser"];
  var taskSpaces: Helpers["taskSpaces"];
  var taskSpace: Helpers["taskSpace"];
  var profiles: Helpers["profiles"];
  var claimTaskSpace: Helpers["claimTaskSpace"];
  var takeOverTaskSpace: Helpers["takeOverTaskSpace"];
  var look: Helpers["look"];
  var site: Helpers["site"];
  var cdp: Helpers["cdp"];
  var help: Helpers["help"];
  var report: Helpers["report"];
  namespace fetch {
    const server: Helpers["fetch"]["server"];
    const browser: Helpers["fetch"]["browser"];
  }
}
