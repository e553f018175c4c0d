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
    "context browserContext browser":
      "a TaskSpace: await taskSpace(name) has newPage(), cookies(), grantPermissions() and storageState()",
    "cookies setCookie deleteCookie": "cookies(), addCookies() or clearCookies() of await taskSpace(name)",
    setViewport: "page.setViewportSize({ width, height })",
    "viewport viewportSize": "page.info(), which has w and h",
    "emulateMedia emulateMediaFeatures emulateTimezone setUserAgent setGeolocation setOfflineMode":
      "page.emulate({ colorScheme, media, timezoneId, userAgent, geolocation, offline })",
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
    "addLocatorHandler removeLocatorHandler": "a locator's isVisible(), and then click()",
    prependListener: "page.on(event, listener)",
    "ariaSnapshotJSON pickLocator cancelPickLocator": "page.snapshotRaw()",
    getByRef: 'page.locator("@31")',
    hideHighlight: "page.screenshot({ marks: true })",
    "clearConsoleMessages clearPageErrors": "page.reload(), or count the entries before",
    requestGC: 'page.cdp("HeapProfiler.collectGarbage")',
    workers: 'page.cdp("Target.getTargets")',
  },
  locator: {
    "elementHandle elementHandles evaluateHandle": "locator.evaluate(fn) or locator.all()",
    "ariaSnapshot ariaSnapshotJSON": "locator.snapshot()",
    waitForFunction: "expect(locator), or page.waitForFunction(fn)",
    "description normalize": "String(locator)",
    drop: "locator.dragTo(target), or setInputFiles(path)",
    page: "the page that the locator came from",
    within: "outer.locator(inner)",
    tap: "locator.click()",
    uploadFile: "locator.setInputFiles(path)",
    "highlight hideHighlight": "page.screenshot({ marks: true })",
    wait: "locator.waitFor()",
  },
  request: {
    "frame serviceWorker": "request.isNavigationRequest() or request.resourceType()",
    "sizes timing": "page.har(), which has sizes and timings",
  },
  response: {
    frame: "response.request().isNavigationRequest()",
    "httpVersion securityDetails serverAddr": "page.har(), or the Network events of page.events()",
  },
  "response of goto": {
    "url headers allHeaders headerValue statusText body text json request":
      "page.waitForResponse(url), started before it. The result of goto has status and ok()",
  },
  download: {
    cancel: "download.delete()",
    page: "the page that was listened to",
  },
  "page.request": {
    "storageState cookies addCookies clearCookies": "that method of await taskSpace(name)",
    dispose: "nothing: it holds no connection",
  },
  browser: {
    "newPage newContext createBrowserContext":
      "browser.openOrReuseTab(url), or newPage() of await taskSpace(name, { isolated })",
    "pages contexts": "browser.listTabs()",
    close: "taskSpaces.complete(name, { keep: false }), or nothing: the browser stays for the next script",
  },
};

/** Members of Playwright's page that are objects. Each of their methods gives the advice. */
const PARTS = {
  clock: "page.addInitScript(fn), and replace Date there",
  coverage: 'page.cdp("Profiler.startPreciseCoverage")',
  localStorage: "page.evaluate(() => localStorage.getItem(name))",
  sessionStorage: "page.evaluate(() => sessionStorage.getItem(name))",
  touchscreen: "page.mouse.click(x, y)",
  webmcp: "page.evaluate(fn)",
};

/** For what fails in the script's own code, where no method of ours can speak. */
const HINTS: [RegExp, string][] = [
  [/\.status is not a function/, "The result of page.goto() has status as a number: write response.status"],
  [
    /\.(click|fill|type|hover|textContent|innerText|getAttribute|evaluate|isVisible|boundingBox|screenshot|\$+(eval)?) is not a function/,
    "page.waitForSelector() returns true here, and no handle. Use page.locator(selector)",
  ],
];

const prototypes = new Map<string, object>();

function refusing(name: string, instead: string) {
  return () => {
    throw new TypeError(`${name}() does not exist here. Use ${instead}`);
  };
}

export function adviceOf(kind: keyof typeof ADVICE): PropertyDescriptorMap {
  const methods = Object.entries(ADVICE[kind]).flatMap(([names, instead]) =>
    names.split(" ").map((name) => [name, refusing(`${kind}.${name}`, instead)]),
  );
  const parts = Object.entries(kind === "page" ? PARTS : {}).map(([part, instead]) => [
    part,
    new Proxy(
      {},
      {
        get: (_, name) =>
          typeof name === "string" && name !== "then" ? refusing(`page.${part}.${name}`, instead) : undefined,
      },
    ),
  ]);
  return Object.fromEntries([...methods, ...parts].map(([name, value]) => [name, { value, writable: true }]));
}

/** `api` inherits them, so that it does not list them. */
export function withAdvice<Api extends object>(kind: keyof typeof ADVICE, api: Api): Api {
  if (!prototypes.has(kind)) prototypes.set(kind, Object.defineProperties({}, adviceOf(kind)));
  return Object.setPrototypeOf(api, prototypes.get(kind) as object);
}

export function hintFor(error: Error): string | undefined {
  return error instanceof TypeError ? HINTS.find(([sign]) => sign.test(error.message))?.[1] : undefined;
}

/** Whether `value` is a plain object, or one of ours that would be but for its advice. */
export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || [...prototypes.values()].includes(prototype as object);
}
