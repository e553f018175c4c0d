// Each assertion is tried as it is and with `not`, and the snippet says which of them hold.
const lines = (text) => text.trim().split("\n");

const OF_LOCATORS = lines(String.raw`
"#top" toBeVisible(soon)
"#plum" toBeVisible(soon)
"#missing" toBeVisible(soon)
"#missing" toBeHidden(soon)
"#plum" toBeAttached(soon)
"li" toBeVisible(soon)
"#buy-pear" toBeDisabled(soon)
"#missing" toBeEnabled(soon)
"#code" toBeEditable(soon)
"#news" toBeChecked(soon)
"#terms" toBeChecked({ ...soon, checked: false })
"#top" toBeChecked(soon)
"#empty" toBeEmpty(soon)
"#name" toBeFocused(soon)
"#far" toBeInViewport(soon)
"li" toHaveCount(3, soon)
"#missing" toHaveCount(0, soon)
"#sub" toHaveText("Fresh today", soon)
"#sub" toHaveText("Fresh", soon)
"#sub" toHaveText(/^fresh/i, soon)
"#sub" toHaveText("fresh today", { ...soon, ignoreCase: true })
"#missing" toHaveText("a", soon)
"h1, h2" toHaveText(["Fruit shop", /today/], soon)
"li" toContainText(["Apple", "Plum"], soon)
"li" toContainText(["Plum", "Apple"], soon)
"#apple" toContainText("$1", soon)
"#list" toContainText("Plum", { ...soon, useInnerText: true })
"#name" toHaveValue("Ada", soon)
"#many" toHaveValues([], soon)
"#next" toHaveAttribute("href", /other/, soon)
"#next" toHaveAttribute("rel", soon)
"#apple" toHaveClass("item", soon)
"#apple" toHaveClass(/ripe/, soon)
"#apple" toContainClass("ripe", soon)
"h1" toHaveId("top", soon)
"#plum" toHaveCSS("display", "none", soon)
"#news" toHaveJSProperty("checked", true, soon)
"#logo" toHaveRole("img", soon)
"#name" toHaveAccessibleName("Your name", soon)
"#age" toHaveAccessibleDescription("In years", soon)
`).map((line) => line.replace(/^(".*?") /, "page.locator($1) | "));

const OF_OTHERS = lines(String.raw`
page | toHaveTitle("Fruit shop", soon)
page | toHaveTitle(/Veg/, soon)
page | toHaveURL(/shop$/, soon)
page | toHaveURL(base + "/shop", soon)
page | toHaveURL((url) => url.pathname === "/other", soon)
NaN | toBe(NaN)
({ a: 1 }) | toBe({ a: 1 })
({ a: [1], b: undefined }) | toEqual({ a: [1] })
({ a: [1], b: undefined }) | toStrictEqual({ a: [1] })
({ a: 1, b: 2 }) | toEqual({ a: 1 })
({ a: { b: 1, c: 2 } }) | toMatchObject({ a: { b: 1 } })
({ a: "xy", b: [1, 2] }) | toEqual({ a: expect.stringContaining("y"), b: expect.arrayContaining([2]) })
({ a: 1, b: 2 }) | toEqual(expect.objectContaining({ a: expect.any(Number) }))
new Date(1) | toEqual(new Date(2))
"" | toBeTruthy()
null | toBeDefined()
2 | toBeGreaterThan(1)
2 | toBeLessThanOrEqual(1)
0.1 + 0.2 | toBeCloseTo(0.3)
"abc" | toContain("b")
[{ a: 1 }] | toContainEqual({ a: 1 })
"abc" | toMatch(/^b/)
[1, 2] | toHaveLength(2)
({ a: [{ b: 1 }] }) | toHaveProperty("a[0].b", 1)
() => JSON.parse("{") | toThrow(SyntaxError)
await page.request.get(base + "/missing") | toBeOK()
`);

export const EXPECTING = [
  ...[...OF_LOCATORS, ...OF_OTHERS].map((line) => {
    const [actual, matcher] = line.split(" | ");
    return `const actual = ${actual}; return Promise.all([holds(() => expect(actual).${matcher}), holds(() => expect(actual).not.${matcher})])`;
  }),
  ...lines(String.raw`
await page.evaluate("setTimeout(() => (sub.textContent = 'Later'), 100)"); await expect(page.locator("#sub")).toHaveText("Later"); return "held"
let count = 0; await expect.poll(() => ++count).toBeGreaterThan(1); return count
let count = 0; await expect(async () => expect(++count).toBe(2)).toPass(); return count
await expect(Promise.resolve(1)).resolves.toBe(1); await expect(Promise.reject(new Error("no"))).rejects.toThrow("no"); return "held"
expect(page.url()).toContain("/shop"); return "held"
await expect(page).toHaveScreenshot()
`),
];
