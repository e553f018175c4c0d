import type { Helpers } from "./sdk/context.js";

export { helperContext, type Helpers } from "./sdk/context.js";
export { installEgoSdk, type InstallOptions } from "./sdk/install.js";
export type { Locator } from "./sdk/locator/locator.js";

// `/// <reference types="ego-native/sdk" />` lets an editor complete a script.
declare global {
  var page: Helpers["page"];
  var browser: Helpers["browser"];
  var taskSpaces: Helpers["taskSpaces"];
  var site: Helpers["site"];
  var cdp: Helpers["cdp"];
  var help: Helpers["help"];
  var report: Helpers["report"];
  namespace fetch {
    const server: Helpers["fetch"]["server"];
    const browser: Helpers["fetch"]["browser"];
  }
}
