// The one table of the SDK's methods. It feeds help(), the manual's reference, the wrapping, reports and redaction.

export interface Traits {
  /** It answers at once, with a locator or a Page, and needs no browser. */
  makes?: "locator" | "handle";
  /** It resolves with locators. */
  lists?: true;
  /** Its arguments and its result are kept out of reports. */
  secret?: true;
  /** A report's words for it, where the reporter has none of its own. */
  did?: string;
}

/** Names that share a form are joined by `|`, after the prefix that they share. */
type Row = [names: string, parameters: string, what: string, traits?: Traits];

export interface Job {
  title: string;
  /** It runs as a test. */
  example: string;
  rows: Row[];
  /** help() leaves it out unless asked. */
  isLegacy?: true;
}

const FINDS: Traits = { makes: "locator", did: "Made a locator" };
const TIMEOUT = "{ timeout }";

export const JOBS: Job[] = [
  {
    title: "Spaces and Pages",
    example:
      'const task = await taskSpace("compare");\nconst [left, right] = [await task.newPage(), await task.newPage()];\nawait Promise.all([left.goto("https://example.com/"), right.goto("https://example.com/login")]);\nconsole.log(left.label, await left.title(), right.label, await right.title());',
    rows: [
      [
        "taskSpace",
        "name or id, { isolated, storageState, profileId }",
        "Reuses or creates a space, and returns its TaskSpace.",
        { secret: true, did: "Selected a task space" },
      ],
      [
        "listTaskSpaces|profiles",
        "",
        "The spaces, or the profiles that a new one can have.",
        { did: "Listed what the browser has" },
      ],
      ["TaskSpace.newPage", "", "A blank Page with a lasting label, such as p1.", { did: "Opened a page" }],
      ["TaskSpace.page", "label", "The Page with that label, from any round.", { makes: "handle" }],
      ["TaskSpace.pages", "", "Its Pages.", { did: "Listed the pages" }],
      [
        "TaskSpace.tabs",
        "",
        "Every tab: { label, page, targetId, title, url, active, openedBy }.",
        { did: "Listed the tabs" },
      ],
      ["TaskSpace.adopt", "page, { as }", "Gives a label to a tab that has none.", { did: "Adopted a tab" }],
      [
        "TaskSpace.release",
        "label",
        "Takes the label from a tab that the agent did not open.",
        { did: "Released a page" },
      ],
      ["TaskSpace.finish|close", "", "Leaves the tabs to the user, or closes them.", { did: "Ended the task space" }],
      ["page.bringToFront|close", "", "Shows or closes the tab.", { did: "Changed the tabs" }],
      ["browser.listTabs", "{ includeChrome = true }", "The tabs of the selected space."],
      ["browser.currentTab", "", "The tab that the global page acts on."],
      ["browser.switchTab|closeTab", "tab or targetId", "Returns the id. closeTab() closes the current tab."],
      [
        "browser.openOrReuseTab",
        'url, { match = "exact", wait, timeout }',
        "The tab, with reused. match: exact, origin, origin+path or includes.",
      ],
      [
        "browser.ensureRealTab",
        "",
        "Switches to a tab with a real page, if need be. Null without one.",
        { did: "Looked for a real tab" },
      ],
      [
        "browser.iframeTarget",
        "part of a URL",
        "The id of a cross-site frame, for evaluate(text, id).",
        { did: "Looked for a frame" },
      ],
      ["taskSpaces.list", "", "Every space, with its ownership."],
      ["taskSpaces.useOrCreate|new|switch", "name or id", "Selects a space for the global page, and returns it."],
      ["taskSpaces.complete", "name or id, { keep }", "Leaves the tabs to the user, or closes them."],
    ],
  },
  {
    title: "Go somewhere",
    example: 'const { status } = await page.goto("https://example.com/");\nconsole.log(status, await page.title());',
    rows: [
      [
        "page.goto",
        "url, { waitUntil, referer, timeout, settle, discardDraft, acceptDownload }",
        "Its result has the HTTP status. waitUntil: load, domcontentloaded, networkidle or commit.",
      ],
      [
        "page.reload",
        "{ waitUntil, ignoreCache, timeout }",
        "Whether the page loaded. Like goto, it recovers a stuck tab.",
      ],
      [
        "page.goBack|goForward",
        "{ waitUntil, timeout }",
        "Like goto. Null when there is nowhere to go.",
        { did: "Moved in the history" },
      ],
      ["page.setContent", "html, { waitUntil, timeout }", "Replaces the document.", { did: "Set the content" }],
    ],
  },
  {
    title: "Look",
    example: 'await page.goto("https://example.com/login");\nawait look({ find: "password" });',
    rows: [
      [
        "look",
        "{ all, find, urls, maxTokens = 2000, timeout }",
        "Waits for the last action, and prints what happened and what is new.",
        { did: "Looked" },
      ],
      ["page.look", "options", "The same, returned as text.", { did: "Looked" }],
      ["locator.look", "options", "Only that element, or the folded part with that ref.", { did: "Looked at a part" }],
      [
        "page.snapshot",
        "{ compact, urls, interactiveOnly, find, changes, maxTokens, scope, wait }",
        'The page as text. Its ref 31 is the selector "@31".',
      ],
      [
        "locator.snapshot",
        "options",
        "Only that element, or the folded part with that ref.",
        { did: "Took a snapshot of a part" },
      ],
      ["page.snapshotRaw", "options", "{ content, refs }."],
      [
        "locator.rows",
        "{ scroll, next, limit, partial }",
        "A table, grid or list of cards as objects. scroll collects a virtual list, and next is the pager's button. It throws with error.rows unless it has all, or partial is set.",
        { did: "Read a table" },
      ],
      ["page.markdown", "{ maxTokens }", "The main content, for reading.", { did: "Read the page" }],
      [
        "page.screenshot",
        "{ path, fullPage, clip, marks, mask, type, quality, omitBackground, raw }",
        "The path of a picture. marks draws the refs on it.",
      ],
      ["locator.screenshot", "{ path }", "The path of a PNG of the element."],
      [
        "page.pdf",
        "{ path, format, landscape, margin, printBackground }",
        "The path of a PDF.",
        { did: "Saved a PDF" },
      ],
      [
        "page.screencast.start|stop",
        "{ path, size, quality }",
        "Records a .webm video. Needs ffmpeg.",
        { did: "Switched the recording" },
      ],
      ["page.url|title", "", "The tab's URL or title."],
      ["page.content", "", "Its HTML.", { did: "Read the HTML" }],
      ["page.info", "", "{ url, title, w, h, sx, sy, pw, ph }, or { dialog } while one is open."],
    ],
  },
  {
    title: "Find and read",
    example:
      'await page.goto("https://example.com/");\nfor (const link of await page.getByRole("link").all()) console.log(await link.innerText());',
    rows: [
      [
        "page.find",
        "target",
        'A locator by the words that a look prints, as in "Acme Tea >> Edit". It never guesses.',
        FINDS,
      ],
      [
        "page.locator",
        "selector",
        'A locator. CSS, xpath=…, text=…, @31, or loc= with css:, href: or role:button[name="Save"].',
        FINDS,
      ],
      [
        "page.getByRole",
        "role, { name, description, exact, checked, expanded, level }",
        "By the role and name that the snapshot shows.",
        FINDS,
      ],
      [
        "page.getByText|getByLabel|getByPlaceholder|getByAltText|getByTitle",
        "text or RegExp, { exact }",
        "Text is a part of the whole, unless exact.",
        FINDS,
      ],
      ["page.getByTestId", "id", "By data-testid.", FINDS],
      ["page.frameLocator", "selector", "Finds only inside that frame.", FINDS],
      [
        "locator.locator|frameLocator|getByRole|getByText|getByLabel|getByPlaceholder|getByAltText|getByTitle|getByTestId",
        "…",
        "As on page, inside the element.",
        FINDS,
      ],
      ["locator.contentFrame", "", "Finds inside the frame that the element holds.", FINDS],
      ["locator.first|last|nth", "index", "One of several matches. An action on several fails.", FINDS],
      ["locator.filter", "{ hasText, hasNotText, has, hasNot, visible }", "Narrows the matches.", FINDS],
      ["locator.or|and", "locator", "What either matches, or what both do.", FINDS],
      [
        "locator.visible|describe|owner",
        "name",
        "The visible matches; the same under a name for errors; a frame locator's element.",
        FINDS,
      ],
      [
        "expect",
        "locator, page or value",
        "As in Playwright, with not, poll and soft. For a locator or page it retries for 5 s: toBeVisible, toHaveText, toContainText, toHaveCount, toHaveValue, toHaveURL and the like. For a value: toBe, toEqual, toContain, toMatch and the like.",
        { did: "Checked" },
      ],
      ["locator.all", "", "A locator for each match.", { lists: true, did: "Listed the matches" }],
      ["locator.count|allInnerTexts|allTextContents|isVisible|isHidden", "", "Answers at once."],
      [
        "locator.textContent|innerText|innerHTML|inputValue|boundingBox|isEnabled|isDisabled|isChecked|isEditable",
        "",
        "Waits for the element, and reads it.",
      ],
      ["locator.getAttribute", "name", "The value, or null."],
      [
        "page.textContent|innerText|innerHTML|inputValue|getAttribute|isVisible|isHidden|isEnabled|isDisabled|isChecked|isEditable",
        "selector",
        "As on a locator.",
      ],
      [
        "page.elementCenter",
        "selector",
        "{ x, y } in the viewport, after scrolling to it.",
        { did: "Measured an element" },
      ],
    ],
  },
  {
    title: "Act",
    example:
      'await page.goto("https://example.com/login");\nawait page.getByLabel("Name").fill("Ada");\nconsole.log(await page.click("text=Sign in"));',
    rows: [
      [
        "page.do",
        "steps, { all, urls, maxTokens }",
        'The command\'s steps, as in "fill Town Oslo; click Save". Returns what they have read, and a look. help("steps") lists them.',
        { secret: true, did: "Took steps" },
      ],
      [
        "locator.click|dblclick|hover",
        "{ position, button, modifiers, force, trial, label, timeout }",
        "Waits until the element is visible, enabled, still and not covered.",
      ],
      [
        "locator.fill",
        "value, { clearFirst = true, verify = true }",
        "Replaces the text of a field or an editor, and throws unless it then holds the value.",
      ],
      [
        "locator.replaceText",
        "old, new",
        "Changes one passage of a field, a code editor or a rich text.",
        { did: "Replaced a passage", secret: true },
      ],
      ["locator.selectPassage", "text", "Selects that one passage.", { did: "Selected a passage" }],
      [
        "locator.clear|focus|blur|scrollIntoViewIfNeeded|selectText",
        "",
        "Empties, focuses, leaves, scrolls to or selects the element.",
        { did: "Left an element" },
      ],
      ["locator.press", "key", "Focuses the element, and presses a key or a chord."],
      [
        "locator.pressSequentially|type",
        "text, { delay }",
        "Focuses the element, and types key by key.",
        { did: "Typed into an element" },
      ],
      ["locator.check|uncheck|setChecked", "checked", "Clicks a checkbox or a radio button if need be."],
      [
        "locator.selectOption",
        "value, label, { value, label, index } or an array",
        "Works a <select> or any dropdown, and returns the selected values. { byWords } matches as the step does.",
      ],
      ["locator.setInputFiles", "paths or { name, mimeType, buffer }", "Sets a file input."],
      ["locator.dragTo", "locator", "Drags with the mouse."],
      [
        "locator.dispatchEvent",
        "type, init",
        "Sends an event that no input has caused.",
        { did: "Dispatched an event" },
      ],
      [
        "page.click|dblclick|hover|fill|clear|focus|blur|press|pressSequentially|type|check|uncheck|setChecked|selectOption|setInputFiles|dispatchEvent",
        "selector, …",
        "As on a locator, with a receipt: { popups, dialog }.",
        { did: "Acted on an element" },
      ],
      [
        "secret",
        "name",
        "Stands for a password or a one-time code that the user has stored. Pass it to fill, and the keeper types it on its own site alone.",
        { makes: "handle" },
      ],
      [
        "page.dragAndDrop",
        "source, target, { sourcePosition, targetPosition }",
        "Drags from one selector to another.",
        { did: "Dragged an element" },
      ],
      [
        "page.keyboard.press|down|up",
        "key",
        "A character or a key's name. press takes chords such as ControlOrMeta+A.",
      ],
      ["page.keyboard.type|insertText", "text", "Types key by key, or inserts at once."],
      [
        "page.keyboard.paste",
        "text or { text, html }",
        "Pastes, without touching the clipboard.",
        { secret: true, did: "Pasted" },
      ],
      ["page.mouse.click|dblclick|move", "x, y, { button, delay, steps, label }", "In viewport pixels."],
      ["page.mouse.down|up", "{ button }", "Presses or releases a button."],
      ["page.mouse.wheel", "deltaX, deltaY", "Scrolls what is under the mouse."],
      [
        "page.mouse.drag",
        "[points or selectors], { button, delay }",
        "Drags along a path.",
        { did: "Dragged the mouse" },
      ],
      [
        "page.acceptDialog|dismissDialog",
        "text",
        "Answers the open alert, confirm or prompt.",
        { secret: true, did: "Answered the dialog" },
      ],
    ],
  },
  {
    title: "Wait and listen",
    example:
      'const answer = page.waitForResponse("**/login");\nawait page.goto("https://example.com/login");\nconsole.log((await answer).status());',
    rows: [
      [
        "page.waitForSelector",
        "selector, { state, strict, timeout }",
        "state: attached, detached, visible or hidden. Any match will do, unless strict.",
      ],
      ["locator.waitFor", "{ state, timeout }", "The same for a locator."],
      [
        "page.waitForLoadState",
        'state = "load", { timeout, idleMs }',
        "state: load, domcontentloaded, networkidle or settled.",
      ],
      [
        "page.waitForURL",
        "glob, RegExp or predicate, { waitUntil, timeout }",
        "Until the page is there, and has loaded.",
      ],
      ["page.waitForFunction", "fn, arg, { timeout, polling }", "The first truthy value."],
      [
        "page.waitForRequest|waitForResponse",
        `glob, RegExp or predicate, ${TIMEOUT}`,
        "Start it before the action. Throws on timeout.",
      ],
      [
        "page.waitForEvent",
        "event, { predicate, timeout }",
        "The next one of an event of on(). A download has path() and saveAs(path).",
      ],
      [
        "page.waitForFileChooser",
        TIMEOUT,
        "A chooser with setFiles(paths). Start it before the click.",
        { did: "Waited for a file chooser" },
      ],
      [
        "page.on|once|off",
        "event, listener",
        "console, pageerror, request, response, requestfailed, requestfinished, dialog, popup, download, filechooser, load, domcontentloaded, framenavigated, websocket or close.",
        { did: "Changed a listener" },
      ],
      ["page.waitForTimeout", "ms", "Sleeps. Page.waitForTimeout does not make its tab the current one."],
      [
        "page.setDefaultTimeout|setDefaultNavigationTimeout",
        "ms",
        "For waits and actions, or for navigations.",
        { did: "Set a default timeout" },
      ],
    ],
  },
  {
    title: "Find out what went wrong",
    example: 'await page.goto("https://example.com/broken");\nconsole.log(await page.problems());',
    rows: [
      [
        "page.problems",
        "{ all }",
        "Errors, failed requests and blocks since the last navigation, as one short text.",
        { did: "Read the problems" },
      ],
      [
        "page.consoleMessages",
        "{ level, all }",
        "Messages with type(), text() and location(). level: error, warning, info or debug, and all that is worse.",
        { did: "Read the console" },
      ],
      ["page.pageErrors", "{ all }", "The uncaught errors.", { did: "Read the errors" }],
      [
        "page.requests",
        "{ url, failed, all, secrets }",
        "Requests with url(), method(), headers(), failure() and response().",
        { did: "Read the requests" },
      ],
      ["page.har", "{ path, all, bodies, secrets }", "The path of a HAR 1.2 file.", { did: "Saved the requests" }],
    ],
  },
  {
    title: "Settings that last",
    example:
      'await page.emulate({ device: "iPhone 15", colorScheme: "dark" });\nawait page.route("**/api/user", { json: { name: "Ada" } });\nawait page.goto("https://example.com/");\nconsole.log((await page.fetch("/api/user")).body);',
    rows: [
      ["page.setViewportSize", "{ width, height } or null", "In CSS pixels.", { did: "Set the viewport" }],
      [
        "page.emulate",
        "{ device, colorScheme, media, reducedMotion, forcedColors, contrast, locale, timezoneId, geolocation, offline, userAgent } or null",
        "null restores one member, or all.",
        { did: "Set the emulation" },
      ],
      [
        "page.addInitScript",
        "fn, text or { path }, arg",
        "Runs in each new document, before its own scripts.",
        { did: "Added an init script" },
      ],
      ["page.setExtraHTTPHeaders", "headers", "For every request.", { secret: true, did: "Set extra headers" }],
      [
        "page.route",
        "url, { abort } or { status, headers, body or json } or handler, { times }",
        "A handler has fulfill, continue, abort, fetch and fallback, and ends with its script.",
        { did: "Added a route" },
      ],
      [
        "page.grantPermissions",
        "names, { origin }",
        'Such as "clipboard-read" or "notifications", until the script ends.',
        { did: "Granted permissions" },
      ],
      [
        "TaskSpace.grantPermissions|clearPermissions",
        "names, { origin }",
        "The same for a space.",
        { did: "Changed permissions" },
      ],
      ["page.unroute", "url, handler", "Removes those routes, or all.", { did: "Removed a route" }],
    ],
  },
  {
    title: "Logins and hand-off",
    example:
      'const first = await taskSpace("first", { isolated: true });\nawait first.addCookies([{ name: "user", value: "Ada", url: "https://example.com/" }]);\nawait first.storageState({ path: "login.json" });\nconst second = await taskSpace("second", { storageState: "login.json" });\nconsole.log((await second.cookies()).length);',
    rows: [
      [
        "TaskSpace.cookies|addCookies|clearCookies",
        "urls, cookies or { name, domain, path }",
        "As in Playwright.",
        { secret: true, did: "Used the cookies" },
      ],
      [
        "TaskSpace.storageState",
        "{ path, indexedDB, sessionStorage }",
        "Cookies and web storage, in Playwright's format.",
        { secret: true, did: "Read the storage state" },
      ],
      [
        "TaskSpace.loadStorageState",
        "path or state",
        "Adds those cookies and that storage to the space's.",
        { secret: true, did: "Loaded a storage state" },
      ],
      [
        "TaskSpace.handOff",
        "{ reason }",
        "Gives the user control, and shows them the reason. End the script afterwards.",
        { did: "Handed the task space to the user" },
      ],
      [
        "TaskSpace.waitForControl",
        "{ interval, timeout }",
        "Until the user gives control back.",
        { did: "Waited for control" },
      ],
      [
        "takeOverTaskSpace|claimTaskSpace",
        "name or id",
        "Takes control back, or takes a user's space. Only when they have said so.",
        { did: "Took a task space" },
      ],
      ["TaskSpace.userPage", "", "The tab that the user had in front then.", { makes: "handle" }],
      ["taskSpaces.handOff|takeOver|claim", "name or id", "The same, for the global page."],
      [
        "taskSpaces.waitForAgentControl",
        "name or id, { interval = 20, timeout = 600 }",
        "In seconds. Throws on timeout.",
      ],
    ],
  },
  {
    title: "Code, requests and the protocol",
    example:
      'await page.goto("https://example.com/");\nconsole.log(await page.evaluate((tag) => document.querySelectorAll(tag).length, "a"));',
    rows: [
      ["page.evaluate", "fn or text, arg", "Runs code in the page, and returns its value."],
      ["locator.evaluate|evaluateAll", "fn, arg", "Calls fn in the page with the element, or with all matches."],
      [
        "page.request.get|post|put|patch|delete|head|fetch",
        "url, { params, headers, data, form, multipart }",
        "From Node, with the tab's cookies and without CORS. A response with status(), json() and text().",
        { secret: true, did: "Made a request" },
      ],
      [
        "page.fetch",
        "url, { method, headers, body, saveAs, timeout }",
        "From the page: { ok, status, headers, body }.",
        { secret: true, did: "Fetched from the page" },
      ],
      [
        "fetch.server|browser",
        "url, { method, headers, body, timeout = 20 }",
        "The body's text, from Node or from the page. timeout is in seconds.",
      ],
      ["cdp", "method, params, sessionId", "Sends a DevTools command, and returns its result."],
      ["page.cdp", `method, params, ${TIMEOUT}`, "The same, to this tab.", { did: "Sent a command" }],
      [
        "TaskSpace.cdp",
        `method, params, ${TIMEOUT}`,
        "The same, for Target and Browser commands.",
        { did: "Sent a command" },
      ],
      [
        "page.events|drainEvents",
        "{ method, sessionId }",
        "Takes the buffered DevTools events of this tab, or of all.",
        { did: "Drained the events" },
      ],
      ["site.runTool|runBrowserTool", "siteId, tool, args", "Runs a site's tool in Node, or in the page."],
      ["site.skills|skillsForUrl|learnContext", "url", "The sites that match a URL, or their notes and tools."],
      [
        "report.step|toolCall|thinking|progress|diff|verification|emit|finalAnswer",
        "…",
        "Shows the run's work on stderr, in the command's mode.",
      ],
      ["help", "…names", 'This text, for some helpers, a group, or all. help("legacy") lists the flat helpers.'],
    ],
  },
  {
    title: "Flat helpers",
    isLegacy: true,
    example:
      'await useOrCreateTaskSpace("flat");\nawait openOrReuseTab("https://example.com/", { wait: true, timeout: 20 });\ncliLog(await snapshotText());',
    rows: [
      ["cliLog", "…values", "Like console.log.", { makes: "handle" }],
      [
        "useOrCreateTaskSpace|newTaskSpace|switchTaskSpace",
        "name or id",
        "Selects a space, and returns it.",
        { did: "Selected a task space" },
      ],
      [
        "handOffTaskSpace|completeTaskSpace|waitForAgentControl",
        "name or id, options",
        "As in taskSpaces.",
        { did: "Changed who has control" },
      ],
      [
        "listTabs|currentTab|switchTab|closeTab|openOrReuseTab|ensureRealTab|iframeTarget",
        "…",
        "As in browser, with times in seconds.",
        { did: "Used the tabs" },
      ],
      [
        "gotoUrl|gotoAndWait",
        "url, { timeout, settle }",
        "Starts to navigate, or waits for the load too.",
        { did: "Opened a page" },
      ],
      [
        "pageInfo|snapshotText|snapshot|snapshotRaw|elementCenter|drainEvents",
        "…",
        "As on page. Only snapshotText returns plain text.",
        { did: "Read the page" },
      ],
      ["captureScreenshot", "path, { full, clip, raw }", "The path of a PNG.", { did: "Took a screenshot" }],
      [
        "click|doubleClick|hover",
        "selector, [x, y], { x, y } or { selector, x, y }, { label }",
        "Points and presses.",
        { did: "Used the mouse" },
      ],
      ["dragMouse", "[targets], { delayMs }", "Drags along a path.", { did: "Dragged the mouse" }],
      ["scroll|scrollBy", "{ dx, dy } or pixels", "With the wheel, or by script.", { did: "Scrolled" }],
      [
        "scrollToBottomUntil",
        "condition, { step, wait, maxSteps }",
        "{ done, reason, steps, state }.",
        { did: "Scrolled" },
      ],
      [
        "fillInput|uploadFile",
        "selector, text or path",
        "Fills a field, or sets a file input.",
        { did: "Filled a field" },
      ],
      ["typeText|pressKey", "text, or key and modifier bits", "Inserts text, or presses a key.", { did: "Typed" }],
      [
        "dispatchKey",
        'selector, key, event = "keypress"',
        "Sends a key event that no input has caused.",
        { secret: true, did: "Dispatched a key" },
      ],
      ["wait", "seconds", "Sleeps.", { did: "Waited" }],
      [
        "waitForLoad|waitForNetworkIdle|waitForElement",
        "selector, { timeout, visible, idleMs }",
        "False on timeout. Only the last takes a selector, and fails if that matches several.",
        { did: "Waited" },
      ],
      ["serverFetch|browserFetch", "url, options", "As in fetch.", { did: "Fetched" }],
      ["js", "text, targetId", "Runs code in the page, and returns its value.", { did: "Ran code in the page" }],
    ],
  },
];

export interface Method extends Traits {
  name: string;
  form: string;
  what: string;
  isLegacy: boolean;
}

let byName: Map<string, Method> | undefined;

export function methods(): Map<string, Method> {
  if (byName) return byName;
  byName = new Map();
  for (const { rows, isLegacy = false } of JOBS) {
    for (const [names, parameters, what, traits] of rows) {
      const prefix = names.slice(0, names.lastIndexOf(".") + 1);
      for (const last of names.slice(prefix.length).split("|")) {
        const name = prefix + last;
        byName.set(name, { ...traits, name, form: `${name}(${parameters})`, what, isLegacy });
      }
    }
  }
  return byName;
}
