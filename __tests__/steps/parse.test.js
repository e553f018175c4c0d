import { expect, test } from "vitest";
import { fitOf, plainOf } from "../../js/injected/find/phrases.ts";
import { stepsInText } from "../../js/steps/parse.ts";

const listsIn = (text) =>
  stepsInText(text).map(({ name, operands, secret }) => [name, ...operands, ...(secret ? [{ secret }] : [])]);

test.each([
  ["click Save; back", [["click", "Save"], ["back"]]],
  ["\uFEFFclick Save\r\n\r\n  back;;", [["click", "Save"], ["back"]]],
  [`fill "Last name" 'a; "b"'`, [["fill", "Last name", 'a; "b"']]],
  [String.raw`fill Note "one\ntwo \"2\" C:\dir $HOME"`, [["fill", "Note", 'one\ntwo "2" C:\\dir $HOME']]],
  ['fill Note ""', [["fill", "Note", ""]]],
  ["click Ada's profile", [["click", "Ada's profile"]]],
  ["open /find?city='Oslo'&n=1", [["open", "/find?city='Oslo'&n=1"]]],
  ["open https://a.test/?q='a b'", [["open", "https://a.test/?q=a b"]]],
  [`fill input[name='a b'][id="2"] x='y'`, [["fill", `input[name='a b'][id="2"]`, "x=y"]]],
  ["fill Ada >> Town Oslo", [["fill", "Ada >> Town", "Oslo"]]],
  ['check "Send a copy" Newsletter', [["check", "Send a copy", "Newsletter"]]],
  [
    "expect Acme Tea gone; expect gone",
    [
      ["expect", "Acme Tea", "gone"],
      ["expect", "gone"],
    ],
  ],
  ["fill Password --secret PW", [["fill", "Password", { secret: "PW" }]]],
  ['fill Flag "--secret"', [["fill", "Flag", "--secret"]]],
  ["rows Open orders next Next", [["rows", "Open orders", "next", "Next"]]],
])("%j", (text, lists) => {
  expect(listsIn(text)).toEqual(lists);
});

test.each([
  ["", "there is no step"],
  ['click Save; fill "Town Oslo', /step 2: its quote " is never closed/],
  ["click Save; clik Send", /nothing was done.*step 2.*"clik" is no step/],
  ["fill Town New York", /Quote a text that has spaces/],
  ["fill Town", /an argument is missing/],
  ["handoff Sign in; click Save", /no step can follow handoff/],
  ["back;".repeat(501), /at most 500/],
])("refuses %j", (text, words) => {
  expect(() => stepsInText(text)).toThrow(words);
});

test.each([
  ["  Don’t  SAVE ", "don't save", "whole"],
  ["Name *", "name", "nearly"],
  ["Inbox (3)", "Inbox", "nearly"],
  ["Sign in", "signin", "nearly"],
  ["Save as draft", "as draft", "words"],
  ["Hi, here is the plan for today", "Hi, here is the pl…", "words"],
  ["保存设置", "保存", "words"],
  ["Saved", "Save", undefined],
  ["Don't", "Don", undefined],
  ["10.5", "10", undefined],
  ["1 2", "12", undefined],
  ["C++", "C#", undefined],
])("%j by the words %j", (name, words, fit) => {
  expect(fitOf(plainOf(name), plainOf(words))).toBe(fit);
});
