const LOCAL_HOST = /^(([\w-]+\.)*localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i;

/** As an address bar takes it: this machine by HTTP, and any other host by HTTPS. */
export function withScheme(typed: string): string {
  if (LOCAL_HOST.test(typed)) return `http://${typed}`;
  return /^[a-z][\w+-]*:(?!\d+([/?#]|$))/i.test(typed) ? typed : `https://${typed}`;
}
