// The methods of Playwright and Puppeteer that scripts call from habit, and what to use instead.

const ADVICE = {
  page: {
    "$ $$ $x querySelector querySelectorAll waitForXPath": "page.locator(selector), with all() for several",
    $eval: "page.locator(selector).evaluate(fn)",
    $$eval: "page.locator(selector).evaluateAll(fn)",
    evaluateHandle: "page.evaluate(fn), or a locator",
    waitForNavigation:
      "page.waitForURL(url) or page.waitForLoadState(). An action waits for the navigation that it starts",
    waitForNetworkIdle: 'page.waitForLoadState("networkidle")',
    waitFor: "page.waitForSelector(selector) or page.waitForTimeout(ms)",
    "frame frames mainFrame": "page.frameLocator(selector). A plain locator searches frames too",
    "context browserContext browser": "a TaskSpace: await taskSpace(name) has newPage(), cookies() and storageState()",
    "cookies setCookie deleteCookie": "cookies(), addCookies() or clearCookies() of await taskSpace(name)",
    setViewport: "page.setViewportSize({ width, height })",
    "viewport viewportSize": "page.info(), which has w and h",
    "emulateMedia emulateMediaFeatures emulateTimezone setUserAgent setGeolocation setOfflineMode":
      "page.emulate({ colorScheme, timezoneId, userAgent, geolocation, offline })",
    evaluateOnNewDocument: "page.addInitScript(fn)",
    "addScriptTag addStyleTag": "page.evaluate(fn), and add the element there",
    "exposeFunction exposeBinding": 'page.on("console", listener), and console.log() in the page',
    "setRequestInterception routeFromHAR routeWebSocket": "page.route(url, handler)",
    unrouteAll: "page.unroute()",
    select: "page.selectOption(selector, value)",
    tap: "page.click(selector)",
    "ariaSnapshot accessibility": "page.snapshot()",
    "createCDPSession target": "page.cdp(method, params)",
    "addListener removeListener removeAllListeners": "page.on(event, listener) and page.off(event, listener)",
    "isClosed opener": "task.tabs() or browser.listTabs()",
    video: "page.screencast.start({ path })",
    authenticate: "page.setExtraHTTPHeaders({ authorization })",
    pause: "taskSpaces.handOff(), which gives the user control",
    addLocatorHandler: "a locator's isVisible(), and then click()",
  },
  locator: {
    "elementHandle elementHandles evaluateHandle": "locator.evaluate(fn) or locator.all()",
    ariaSnapshot: "locator.snapshot()",
    "and or": 'locator.filter(), or a CSS list such as "a, b"',
    tap: "locator.click()",
    selectText: 'locator.press("ControlOrMeta+A")',
    uploadFile: "locator.setInputFiles(path)",
    highlight: "page.screenshot({ marks: true })",
    wait: "locator.waitFor()",
  },
  browser: {
    "newPage newContext createBrowserContext":
      "browser.openOrReuseTab(url), or newPage() of await taskSpace(name, { isolated })",
    "pages contexts": "browser.listTabs()",
    close: "taskSpaces.complete(name, { keep: false }), or nothing: the browser stays for the next script",
  },
};

const prototypes = new Map<string, object>();

/** `api` inherits them, so that it does not list them. */
export function withAdvice<Api extends object>(kind: keyof typeof ADVICE, api: Api): Api {
  let prototype = prototypes.get(kind);
  if (!prototype) {
    prototypes.set(kind, (prototype = {}));
    for (const [names, instead] of Object.entries(ADVICE[kind])) {
      for (const name of names.split(" ")) {
        const value = () => {
          throw new TypeError(`${kind}.${name}() does not exist here. Use ${instead}`);
        };
        Object.defineProperty(prototype, name, { value, writable: true });
      }
    }
  }
  return Object.setPrototypeOf(api, prototype);
}

/** Whether `value` is a plain object, or one of ours that would be but for its advice. */
export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || [...prototypes.values()].includes(prototype as object);
}
