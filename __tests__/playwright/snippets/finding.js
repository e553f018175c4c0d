// Each line is the body of an async function, whose result is compared. `ids` gives those of a locator's matches.
const lines = (text) => text.trim().split("\n");

const SELECTORS = lines(String.raw`
li
li.item.ripe
ul > li button
li:nth-child(2)
li:not(.hidden)
li:has(i)
li:has(> b)
h1, h2
[data-testid="apple"]
input[type=checkbox]:checked
#card span
#host em
#host > p > em
css=li
xpath=//li[2]
//button[text()="Buy"]
(//li)[1]
#inner >> ..
#card >> xpath=.//span
text=Apple
text="Buy"
text='Buy now'
text="Pear"
"Buy"
text=/buy n/i
text=/^Buy$/
text=Pear >> button
text=Next >> nth=0
text=Watermelon
text=In shadow
text=Fresh today
text=sold out
li >> text=Buy
li>>button
li >> nth=1
li >> nth=-1
li >> visible=true
li >> visible=false
li:visible
button:visible >> nth=0
a:visible, b:visible
li:has-text("Pear")
li:has-text("pear") button
li:has-text('Apple') > b
li:not(:has-text("Pear"))
li:has(button:text-is("Buy"))
button:has-text("now"), a:has-text("Home")
span:has-text("(2)")
p:has-text("\"fine\"")
:is(h1, h2):has-text("Fresh")
:text("Sold")
li :text("buy")
button:text-is("Buy")
li:text-is("Pear")
button:text-matches("^b.y$", "i")
:nth-match(li, 2)
:nth-match(:text("Buy"), 2)
li:has-text("Apple") + li
li:has-text("Apple") ~ li
id=name
data-testid=apple
data-test-id=pear
role=heading
role=heading[level=2]
role=button[name="Send"]
role=button[name="send" i]
role=button[name=/^buy/i]
role=button[disabled]
role=checkbox[checked]
role=checkbox[checked=false]
role=button[include-hidden][name="Buy"]
button:near(#price)
li:unknown(
`);

const WITHIN_CARD = [
  "span",
  "div > span",
  "div span",
  "> span",
  ":scope",
  ":scope > div",
  "+ p",
  "~ p",
  ":scope + p",
  "body span",
  "text=two",
  "nth=0",
];

const LOCATORS = lines(String.raw`
getByRole("button")
getByRole("button", { name: "Send" })
getByRole("button", { name: "send" })
getByRole("button", { name: "Buy" })
getByRole("button", { name: "Buy", exact: true })
getByRole("button", { name: "buy", exact: false })
getByRole("button", { name: /^B/ })
getByRole("button", { disabled: true })
getByRole("button", { expanded: false })
getByRole("button", { pressed: true })
getByRole("button", { name: "Save draft" })
getByRole("button", { name: "By reference" })
getByRole("button", { name: "Buy", exact: true, includeHidden: true })
getByRole("spinbutton", { description: "In years" })
getByRole("link", { description: /go/i })
getByRole("checkbox", { checked: true })
getByRole("radio", { checked: false })
getByRole("heading", { level: 1 })
getByRole("listitem")
getByRole("navigation", { name: "Main" })
getByRole("img")
getByRole("combobox")
getByRole("listbox")
getByRole("textbox", { name: "Your name" })
getByText("Apple")
getByText("apple")
getByText("Buy", { exact: true })
getByText("SOLD", { exact: false })
getByText(/sold/i)
getByText("Watermelon")
getByText("  Fresh\ntoday ")
getByText("In shadow")
getByLabel("Your name")
getByLabel("name")
getByLabel("your")
getByLabel("Notes")
getByLabel("Age")
getByLabel(/terms/i)
getByPlaceholder("First")
getByPlaceholder("first and last")
getByAltText("logo")
getByTitle("Go on")
getByTestId("apple")
getByTestId(/app/)
locator("li").first()
locator("li").last()
locator("li").nth(1)
locator("li").nth(9)
locator("li").visible()
locator("li").describe("fruit")
locator("li", { hasText: "Pear" })
locator("li", { has: page.locator("i") })
locator("li").filter({ hasText: /apple/i })
locator("li").filter({ hasNotText: "Sold Out" })
locator("li").filter({ hasNotText: "sold out" })
locator("li").filter({ hasNot: page.locator("b") })
locator("li").filter({ has: page.getByRole("button", { name: "Buy now" }) })
locator("li").filter({ visible: false })
locator("li").locator(page.locator("button"))
locator("li").getByRole("button").last()
locator("h2").or(page.locator("h1"))
locator("h6").or(page.locator("h1")).first()
locator("li").first().or(page.locator("li").last())
locator("li").and(page.locator(".ripe"))
getByRole("button").and(page.getByText("Menu"))
locator("li").filter({ has: page.locator("b").or(page.locator("i")) })
frameLocator("#frame").getByRole("button")
frameLocator("#frame").locator("b").or(page.frameLocator("#frame").locator("button"))
frameLocator("#frame").owner()
locator("#frame").contentFrame().locator("button")
locator("#framed")
`);

export const FINDING = [
  ...SELECTORS.map((selector) => `return ids(page.locator(${JSON.stringify(selector)}))`),
  ...WITHIN_CARD.map((selector) => `return ids(page.locator("#card").locator(${JSON.stringify(selector)}))`),
  ...LOCATORS.map((locator) => `return ids(page.${locator})`),
];
