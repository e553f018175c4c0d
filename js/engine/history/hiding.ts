// Leaves out of a HAR what its name shows to be a password or a token.
import { isSensitiveName, wordsOf } from "../../sensitive.js";

export const HIDDEN = "[hidden]";

/** What programs exchange to prove who they are. No field asks a person for these. */
const OF_PROTOCOLS =
  /token|session ?id|authorization|assertion|saml ?response|code verifier|\b(jwt|auth|sig|signature|sid|cookie)\b/;
/** In a query, these are what OAuth and many APIs call their secrets. */
const SECRET_IN_QUERY = /^(code|key|ticket)$/i;

export function isSecretName(name: string): boolean {
  return isSensitiveName(name) || OF_PROTOCOLS.test(wordsOf(name));
}

export function isSecretParameter(name: string): boolean {
  return isSecretName(name) || SECRET_IN_QUERY.test(name);
}

/** In a URL's query and fragment, and in any URL that a parameter holds. */
export function withoutSecretParameters(text: string): string {
  const hide = (whole: string, start: string, name: string) => (isSecretParameter(name) ? start + HIDDEN : whole);
  return text
    .replace(/((?:[?&#;]|\\u0026)([\w.%[\]-]{1,64})=)[^&#\s"'<>\\?]+/g, hide)
    .replace(/((?:%3F|%26)([\w.-]{1,64})%3D)(?:(?!%26)[^&#\s"'<>\\])+/gi, hide);
}

/** Each finds a name and its value. The groups are all before the value, the name, and what closes the value. */
const NAMED_VALUES = [
  /(^([\w.%[\]+-]{1,64})=)[^&\s]+()/g,
  /("([^"\\]{1,64})"\s{0,8}:\s{0,8}")(?:\\.|[^"\\])+(")/g,
  /(\\"([^"\\]{1,64})\\"\s{0,8}:\s{0,8}\\")[^"]+(\\")/g,
  /(content-disposition: form-data; name="([^"]{1,128})"\r\n(?:[^\r\n]{1,256}\r\n){0,4}\r\n)[^]*?(\r\n--|$)/gi,
  /(<(?:input|meta)\b[^<>]{0,256}?\bname=["']([^"'<>]{1,64})["'][^<>]{0,256}?\b(?:value|content)=["'])[^"']+(["'])/gi,
  /(<([\w:-]{1,64})>)[^<]+(<\/)/g,
];
const NAMED_NUMBERS = /("([^"\\]{1,64})"\s{0,8}:\s{0,8})\d{4,}/g;

/** In a form, JSON, multipart data or markup. */
export function withoutSecretValues(body: string): string {
  let text = withoutSecretParameters(body);
  for (const pattern of NAMED_VALUES)
    text = text.replace(pattern, (whole, start: string, name: string, end: string) =>
      isSecretName(name) ? start + HIDDEN + end : whole,
    );
  return text.replace(NAMED_NUMBERS, (whole, start: string, name: string) =>
    isSecretName(name) ? `${start}"${HIDDEN}"` : whole,
  );
}
