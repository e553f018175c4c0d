// `log()` gives the page's clicks so far, and `keys(target)` begins to add the keys that an element gets.
export const ACTING =
  String.raw`
await page.click("#menu"); return log()
await page.click("#menu", { trial: true }); return log()
await page.locator("#menu").click({ trial: true }); return log()
await page.locator("#buy-pear").click({ trial: true, timeout: 200 })
await page.locator("#menu").dblclick({ trial: true }); return log()
await page.locator("#terms").check({ trial: true }); return page.isChecked("#terms")
await page.locator("#help").hover({ trial: true }); return page.isVisible("#tip")
await page.locator("#drag").dragTo(page.locator("#drop"), { trial: true }); return log()
await page.locator("#menu").dblclick(); return log()
await page.locator("#menu").click({ button: "right" }); return log()
await page.locator("#menu").click({ modifiers: ["Shift"] }); return log()
await page.locator("#menu").click({ clickCount: 2, delay: 5 }); return log()
await page.locator("#menu").click({ position: { x: 2, y: 2 }, steps: 3 }); return log()
await page.locator("#menu").click({ signal: AbortSignal.abort() }); return log()
await page.locator("#far").click({ scroll: "none", timeout: 200 }); return log()
await page.locator("#far").click(); return log()
await page.locator("li").click({ timeout: 200 })
await page.click("li", { strict: true, timeout: 200 })
await page.click("h1, h2"); return log()
await page.locator("#missing").click({ timeout: 200 }).catch(({ name }) => { throw new RangeError(name) })
await page.locator("#menu").tap()
await page.locator("#menu").dispatchEvent("click"); return log()
await page.locator("#help").hover(); return page.isVisible("#tip")
await page.locator("#drag").dragTo(page.locator("#drop")); return log()
await page.dragAndDrop("#drag", "#drop"); return log()
await page.fill("#name", "Bo"); return page.inputValue("#name")
await page.locator("#name").clear(); return page.inputValue("#name")
await page.fill("#notes", "a\nb"); return page.inputValue("#notes")
await page.fill("#age", "12"); return page.inputValue("#age")
await page.fill("#age", "old")
await page.fill("#day", "2027-01-31"); return page.inputValue("#day")
await page.fill("#code", "a", { timeout: 200 })
await page.fill("#terms", "a")
await page.fill("#editor", "New"); return page.innerText("#editor")
await page.getByText("Your name").fill("Cy"); return page.inputValue("#name")
await page.locator("#notes").pressSequentially("Hi, é!"); return page.inputValue("#notes")
await page.locator("#name").pressSequentially("x"); return page.inputValue("#name")
await page.locator("#name").press("Enter"); return log()
await page.locator("#name").press("ControlOrMeta+A"); await page.keyboard.press("Delete"); return page.inputValue("#name")
await page.locator("#name").selectText(); await page.keyboard.type("Z"); return page.inputValue("#name")
await page.focus("#notes"); await page.keyboard.insertText("é"); return page.inputValue("#notes")
await page.focus("#name"); await page.keyboard.press("Tab"); return page.evaluate("document.activeElement.id")
await page.focus("#name"); await page.locator("#name").blur(); return page.evaluate("document.activeElement.localName")
await keys(); for (const key of ["a", "A", "Shift+KeyB", "Digit1", "!", "Space", "F5"]) await page.locator("#notes").press(key === "F5" ? "F2" : key); return log()
await keys(); for (const key of ["Escape", "ArrowLeft", "Home", "ShiftRight", "Control+Slash", "NumpadAdd", "NumpadEnter"]) await page.locator("#notes").press(key); return log()
await keys(); for (const key of ["AltGraph", "AudioVolumeMute", "MediaPlayPause", "ContextMenu"]) await page.locator("#notes").press(key); return log()
await page.locator("#notes").press("Numpad1"); return page.inputValue("#notes")
await page.locator("#notes").press("Nonsense")
await page.focus("#notes"); await page.keyboard.down("Shift"); await page.keyboard.press("KeyA"); await page.keyboard.up("Shift"); return page.inputValue("#notes")
const box = await page.locator("#top").boundingBox(); await page.mouse.click(box.x + 5, box.y + 5); return log()
await page.mouse.move(20, 30); await page.mouse.down(); await page.mouse.up(); return log()
await page.check("#terms"); await page.uncheck("#news"); return [await page.isChecked("#terms"), await page.isChecked("#news")]
await page.getByLabel("Small").setChecked(true); return page.isChecked("#large")
await page.uncheck("#large")
await page.check("#menu")
return page.selectOption("#color", "g")
return page.selectOption("#color", "Blue")
return page.selectOption("#color", { label: "Green" })
return page.selectOption("#color", { index: 2 })
return page.selectOption("#many", ["a", "c"])
return page.selectOption("#many", [])
return page.selectOption("#color", "x", { timeout: 200 })
await page.setInputFiles("#file", { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("abc") }); return page.evaluate("file.files[0].size")
const chooser = page.waitForEvent("filechooser"); await page.click("#file"); return (await chooser).isMultiple()
await page.locator("#far").scrollIntoViewIfNeeded(); return page.evaluate("scrollY > 0")
return page.locator("#sub").textContent()
return page.locator("#sub").innerText()
return page.locator("#box").innerHTML()
return page.locator("li").allInnerTexts()
return page.locator("li").allTextContents()
return (await page.locator("li").all()).length
return [await page.getAttribute("#next", "href"), await page.getAttribute("#next", "rel")]
return [await page.isVisible("#plum"), await page.isHidden("#plum"), await page.isVisible("#missing")]
return [await page.isEnabled("#buy-pear"), await page.isDisabled("#buy-pear"), await page.isEditable("#code")]
return page.locator("#plum").boundingBox()
return page.locator("#top").inputValue()
return page.locator("#price").evaluate((element, more) => element.textContent + more, "!")
return page.locator("#menu").ariaSnapshot()
return (await page.$("#menu")).textContent()
return page.$$eval("li", (all) => all.length)
return page.evaluate(([a, b]) => a + b, [1, 2])
return page.evaluate("1 + 2")
return page.evaluate(() => ({ a: undefined, b: [NaN, -0, Infinity], c: null }))
return (await page.evaluate(() => new Date(0))).toISOString()
return String(await page.evaluate((big) => big + 1n, 1n))
return page.evaluate(async () => { throw new Error("no") })
return [await page.title(), (await page.content()).startsWith("<!DOCTYPE html>")]
return page.url().endsWith("/shop")
return ("" + page.url()).length > 0
const isThere = page.url() === base + "/shop"; await page.title(); await page.title(); return isThere
return (await page.url()).endsWith("/shop")
await page.click("#next"); await page.waitForURL("**/other"); return page.title()
await page.goto(base + "/other"); await page.goBack(); const back = await page.title(); await page.goForward(); return [back, await page.title()]
await page.fill("#notes", "a"); await page.reload(); return log()
return (await page.goto(base + "/other")).ok()
return (await page.goto(base + "/missing")).ok()
return (await page.goto(base + "/other")).headers()["content-type"]
await page.goto("http://127.0.0.1:1/"); return "went on"
await page.setContent("<b>New</b>"); return page.innerText("body")
await page.waitForSelector("li"); return "found"
await page.waitForSelector("li", { strict: true })
await page.waitForSelector("#plum", { timeout: 200 }); return "found"
await page.locator("#plum").waitFor({ state: "hidden" }); return "hidden"
await page.locator("#missing").waitFor({ timeout: 200 }); return "found"
await page.evaluate("setTimeout(() => (window.ready = 1), 50)"); await page.waitForFunction(() => window.ready); return "ready"
await page.waitForLoadState("networkidle"); return "idle"
await page.waitForNavigation({ timeout: 200 })
page.once("dialog", (dialog) => dialog.accept("yes")); return page.evaluate("prompt('Sure?')")
page.once("dialog", (dialog) => dialog.dismiss()); return page.evaluate("confirm('Sure?')")
const said = page.waitForEvent("console", (message) => message.type() === "log"); await page.evaluate("console.log('a', 1)"); return (await said).text()
const thrown = page.waitForEvent("pageerror"); await page.evaluate("void setTimeout(() => { throw new RangeError('no') })"); return [(await thrown).name, (await thrown).message]
const popup = page.waitForEvent("popup"); await page.evaluate("void open('/other')"); await (await popup).waitForURL("**/other"); return (await popup).title()
const loaded = page.waitForEvent("load"); await page.click("#next"); return (await loaded).title()
const parsed = page.waitForEvent("domcontentloaded"); await page.click("#next"); await parsed; return page.title()
const moved = page.waitForEvent("framenavigated"); await page.evaluate("location.hash = 'a'"); return [(await moved).url().slice(-7), (await moved).parentFrame()]
page.on("worker", () => {})
const download = page.waitForEvent("download"); await page.evaluate("location = '/file'"); return [(await download).suggestedFilename(), String(fs.readFileSync(await (await download).path()))]
await page.screenshot({ path: folder + "/a.jpg" }); return fs.readFileSync(folder + "/a.jpg").toString("hex", 0, 2)
await page.screenshot({ path: folder + "/a", type: "jpeg", quality: 5 }); return fs.statSync(folder + "/a").size < 30000
await page.screenshot({ path: folder + "/a.png", quality: 5 })
await page.locator("#empty").evaluate((one) => (one.style.height = "9px")); await page.locator("#empty").screenshot({ path: folder + "/a.png", omitBackground: true }); return pixel(folder + "/a.png")
await page.locator("#top").screenshot({ path: folder + "/a.png", mask: [page.locator("#top")] }); return pixel(folder + "/a.png")
await page.locator("#top").screenshot({ path: folder + "/a.png", mask: [page.locator("h1")], maskColor: "#00f" }); return pixel(folder + "/a.png")
return Buffer.isBuffer(await page.screenshot())
await page.setViewportSize({ width: 400, height: 300 }); return page.evaluate("[innerWidth, innerHeight]")
await (page.emulate ?? page.emulateMedia).call(page, { media: "print" }); return page.locator("h1").evaluate((one) => getComputedStyle(one).color)
await page.emulateMedia({ colorScheme: "dark" })
await page.addInitScript((value) => (window.early = value), 3); await page.reload(); return page.evaluate("early")
await page.clock.install()
await page.keyboard.type("a", { delay: 1 }); return "typed"
`
    .trim()
    .split("\n");
