import { expectString } from "../core.js";

/** A call's form, two spaces, and what it does. A form may list several names. */
const USAGE = `
cdp(method, params?, sessionId?)  Sends a DevTools command and returns its result.
page.goto(url, { waitUntil, timeout = 20000, settle })  Returns { navigation, loaded }. waitUntil: load, domcontentloaded, networkidle or commit.
page.reload({ waitUntil, timeout, settle })  Returns whether the page loaded.
page.url|title()  The current tab's URL or title.
page.info()  { url, title, w, h, sx, sy, pw, ph }, or { dialog } while one is open.
page.evaluate(fn or text, arg?)  Runs code in the page and returns its value.
page.snapshot({ scope, interactiveOnly, maxResultLength })  The page as text. Use its ref=31 as the selector "@31".
page.snapshotRaw(options)  { content, refs }.
page.screenshot({ path, fullPage, clip })  Returns the path of a PNG.
page.drainEvents({ method, sessionId }?)  Takes the buffered DevTools events.
page.waitForSelector(selector, { state = "attached", timeout })  False on timeout. state: attached, detached, visible or hidden.
page.waitForLoadState(state = "load", { timeout, idleMs })  False on timeout. state: load, domcontentloaded or networkidle.
page.waitForURL(glob, RegExp or predicate, { waitUntil, timeout })  False on timeout.
page.waitForFunction(fn, arg?, { timeout, polling })  The first truthy value, or false on timeout.
page.waitForRequest(glob, RegExp or predicate, { timeout })  A request with url(), method(), headers() and postData(). Throws on timeout.
page.waitForResponse(glob, RegExp or predicate, { timeout })  A response with url(), status(), headers(), text() and json(). Throws on timeout.
page.waitForEvent("download", { timeout })  A download with suggestedFilename(), path() and saveAs(path). Start it before the click.
page.waitForTimeout(ms)  Sleeps.
page.setDefaultTimeout(ms)  For waits and actions. It starts at 10000.
page.keyboard.press|down|up(key)  A character or a key's name. press takes chords such as Control+A.
page.keyboard.type|insertText(text)  Types key by key, or inserts at once.
page.mouse.click|dblclick|move(x, y, { button, delay, steps, label })  In viewport pixels.
page.mouse.down|up({ button })  Presses or releases a button.
page.mouse.wheel(deltaX, deltaY)  Scrolls what is under the mouse.
page.locator(selector)  A locator. CSS, xpath=…, text=…, @31, or loc= with css:, href: or role:button[name="Save"].
page.getByRole(role, { name, exact, checked, level })  A locator, by the role and name that the snapshot shows.
page.getByText|getByLabel|getByPlaceholder|getByAltText|getByTitle(text or RegExp, { exact })  A locator. Text is a case-sensitive substring unless exact.
page.getByTestId(id)  A locator, by data-testid.
locator.locator|getByRole|getByText|getByLabel|getByPlaceholder|getByAltText|getByTitle|getByTestId(…)  As on page, inside the element.
locator.first|last|nth(index)  One of several matches. An action on several fails.
locator.filter({ hasText, hasNotText, has, hasNot, visible })  Narrows the matches.
locator.click|dblclick|hover({ position, button, modifiers, force, label, timeout })  Waits until the element is visible, enabled, still and not covered.
locator.fill(value)  Replaces a field's text.
locator.clear|focus|scrollIntoViewIfNeeded()  Empties, focuses or scrolls to the element.
locator.press(key)  Focuses the element and presses a key or a chord.
locator.pressSequentially(text, { delay })  Focuses the element and types key by key.
locator.check|uncheck|setChecked(checked)  Clicks a checkbox or a radio button if need be.
locator.selectOption(value, label, { value, label, index } or an array)  Returns the selected values.
locator.setInputFiles(paths or { name, mimeType, buffer })  Sets a file input.
locator.dragTo(locator)  Drags with the mouse.
locator.screenshot({ path })  Returns the path of a PNG of the element.
locator.waitFor({ state = "attached", timeout })  False on timeout.
locator.count|allInnerTexts|allTextContents|isVisible|isHidden()  Answers at once.
locator.textContent|innerText|innerHTML|inputValue|boundingBox|isEnabled|isDisabled|isChecked|isEditable()  Waits for the element, and reads it.
locator.getAttribute(name)  The value, or null.
locator.evaluate|evaluateAll(fn, arg?)  Calls fn in the page with the element, or with all matches.
browser.listTabs({ includeChrome = true })  The tabs of the task space.
browser.currentTab()  The tab that page acts on.
browser.switchTab|closeTab(tab or targetId)  Returns the id. closeTab() closes the current tab.
browser.openOrReuseTab(url, { match = "exact", wait, timeout })  The tab, with reused. match: exact, origin, origin+path or includes.
taskSpaces.list()  Every task space, with its ownership.
taskSpaces.useOrCreate|new|switch(name or id)  Selects a space, and returns it.
taskSpaces.claim(name or id)  Takes a user's space. Only when they have said so.
taskSpaces.handOff(name or id?)  Gives the user control. End the script afterwards.
taskSpaces.takeOver(name or id?)  Takes control back. Only when the user has said so.
taskSpaces.complete(name or id, { keep })  Leaves the tabs to the user, or closes them.
taskSpaces.waitForAgentControl(name or id, { interval = 20, timeout = 600 })  In seconds. Throws on timeout.
site.runTool|runBrowserTool(siteId, tool, args)  Runs a site's tool in Node, or in the page.
site.skills|skillsForUrl(url?)  The sites that match a URL.
site.learnContext(url?)  Their notes and tools.
fetch.server|browser(url, { method, headers, body, timeout = 20 })  The body's text, from Node or from the page. timeout is in seconds.
report.step|toolCall|thinking|progress|diff|verification|emit|finalAnswer(…)  Shows the run's work on stderr, in the command's mode.
help(name?)  This text, for one helper, a group, or all.
`;

function entries(): { name: string; text: string }[] {
  return USAGE.trim()
    .split("\n")
    .flatMap((line) => {
      const [, group, names = "", parameters, what] = /^((?:\w+\.)*)([\w|]+)(\(.*?\)) {2}(.*)$/.exec(line) ?? [];
      return names
        .split("|")
        .map((name) => ({ name: `${group}${name}`, text: `${group}${name}${parameters}\n  ${what}` }));
    });
}

export function help(name?: string): string {
  if (name === undefined) return USAGE.trim();
  const wanted = `.${expectString("name", name)}.`;
  const found = entries().filter((entry) => `.${entry.name}.`.includes(wanted));
  return found.map((entry) => entry.text).join("\n") || `Unknown helper: ${name}. help() lists them all.`;
}
