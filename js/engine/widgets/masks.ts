// Whether a field that changed a text has kept its meaning.

const AMOUNT = /^[^\d-]{0,4}(-?)[^\d]{0,2}(\d+(?:[,. '’\u00a0\u202f]\d{3})*?)(?:[.,](\d+))?\s?[^\d]{0,4}$/;

/** What a shown amount may mean: "1.234" is a thousand in some countries. */
function amountsIn(text: string): number[] {
  const [, sign = "", whole, fraction] = AMOUNT.exec(text.trim()) ?? [];
  if (whole === undefined) return [];
  const digits = sign + whole.replace(/\D/g, "");
  const asDecimal = Number(`${digits}.${fraction ?? 0}`);
  return fraction?.length === 3 ? [asDecimal, Number(digits + fraction)] : [asDecimal];
}

/** Without what a mask puts between digits, or into its empty places. */
function essenceOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/(?<=\d)[\s\-()./,:]+|[\s\-()./,:+]+(?=\d)/g, "")
    .replace(/[\s\u200b\ufeff]|[_\s\-()/]+$/g, "");
}

export function isReformatOf(held: string, given: string): boolean {
  const amounts = amountsIn(held);
  const isNumber = /^-?\d+(\.\d+)?$/.test(given.trim());
  if (isNumber && amounts.includes(Number(given)) && !/^0\d/.test(given.trim())) return true;
  // The same digits around another decimal point are another amount.
  if (isNumber && (/[-.]/.test(given) || (amounts.length > 0 && /[.,]\d{1,2}\D*$/.test(held)))) return false;
  const wanted = essenceOf(given);
  const withoutCountryCode = held.replace(/^\+\d{1,3}\b/, "");
  const withoutDashes = given.includes("-") ? held : held.replaceAll("-", "");
  return [held, withoutCountryCode, withoutDashes].some((text) => essenceOf(text) === wanted);
}
