import { expect, test } from "vitest";
import { hasGained, holdsValue, isSameValue } from "../../js/engine/widgets/same-value.ts";

// prettier-ignore
const SAME = [
  ["12500", "12,500"], ["12500", "12.500"], ["12500", "12 500"], ["12500", "$12,500.00"], ["12500", "12.500,00 €"],
  ["12500", "CHF 12'500.–"], ["125000", "₹1,25,000"], ["1234.5", "$1,234.50"], ["1234.5", "1.234,50"], ["12,50", "12.50"],
  ["$1,250.00", "1250"], ["1.250", "1.250,00"], [".5", "0.50"], ["-5", "-$5.00"], ["50%", "50"], ["5", "5 kg"], ["5", "05"],
  ["5550143210", "+1 (555) 014-3210"], ["555-014-3210", "(555) 014 3210"], ["030 1234567", "+49 30 1234567"],
  ["4242424242424242", "4242 4242 4242 4242"], ["4242-4242-4242-4242", "4242424242424242"], ["123456789", "•••-••-6789"],
  ["1227", "12/27"], ["12", "12/__/____"], ["12", "12/DD/YYYY"], ["01022027", "01.02.2027"], ["3/5/2027", "03/05/2027"],
  ["2027-03-15", "15.03.2027"], ["2027-03-15", "March 15, 2027"], ["2027-03-15", "15. März 2027"], ["9:30", "09:30"],
  ["2027-01-02 07:08:09", "2027-01-02 07:08:9"],
  ["ab12cd", "AB12 CD"], [" Ada\nLovelace ", "Ada Lovelace"], ["straße", "STRASSE"], ["it's", "it’s"], ["１２", "12"],
  ["example.com", "https://example.com"], ["my page", "my-page"],
  ["", "(___) ___-____"], ["", "+1 (___) ___"], ["", "$0.00"], ["", "MM/DD/YYYY"],
];
// prettier-ignore
const DIFFERENT = [
  ["12500", "1250"], ["12500", "125.00"], ["12500", "125,00 €"], ["12500", "$1,250.00"], ["12500", ""], ["1250", "12.50"],
  ["12.50", "1,250"], ["12.50", "1250"], ["12,50", "1250"], ["1.234", "1,234"], ["12.55", "12.5"], ["12.5", "13"], ["1", "1,000"],
  ["-5", "5"], ["5", "-5"], ["01234", "1234"], ["12abc", "12"], ["A123", "B123"], ["€5", "$5"], ["1/2", "12"],
  ["42424242424242421", "42424242424242420"], ["5550143210", "555-0143"], ["15550143210", "+1 (155) 501-4321"],
  ["+44 20 7946 0000", "(442) 079-4600"], ["2027-03-15", "20/27/0315"], ["1/12/2027", "11/22/027_"], ["1:30", "13:0_"],
  ["03/05/2027", "05/03/2027"], ["2027-03-15", "April 15, 2027"], ["a@b.com", "abcom"], ["O'Brien", "OBrien"],
  ["Zoë", "Zo"], ["Ada", "AdaAda"], ["Pay 12.50 now", "Pay 1250 now"], ["", "old"], ["", "5"],
];

test.each(SAME)("%j shown as %j is the same value", (given, held) => expect(isSameValue(held, given)).toBe(true));
test.each(DIFFERENT)("%j shown as %j is another", (given, held) => expect(isSameValue(held, given)).toBe(false));

test.each([
  ["123456", { text: "1", boxes: [..."23456"] }, true],
  ["123456", { text: "1", boxes: [..."2345"] }, false],
  ["red, dark blue,", { text: "", beside: ["red ×", "dark blue"] }, true],
  ["red,blue", { text: "blue", beside: ["red"] }, true],
  ["red,blue", { text: "", beside: ["red"] }, false],
  ["Par", { text: "Paris", typedPart: "Par" }, true],
  ["# Plan\n1. **Go**", { text: "Plan\nGo", isEditor: true }, true],
  ["Pay 12.50", { text: "Pay 1250", isEditor: true }, false],
])("%j is held by %j: %s", (given, contents, isHeld) => expect(holdsValue(contents, given)).toBe(isHeld));

test.each([
  ["ab", "c", "abc", true],
  ["ac", "b", "abc", true],
  ["$1,234", "5", "$12,345", true],
  ["(555) ___-____", "0143210", "(555) 014-3210", true],
  ["0", "7", "7", true],
  ["12", "12", "121", false],
  ["12", ".5", "125", false],
  ["0.00", "12500", "125.00", false],
  ["full", "x", "full", false],
])("%j with %j typed is %j: %s", (before, typed, after, isTaken) =>
  expect(hasGained({ text: before }, { text: after }, typed)).toBe(isTaken),
);
