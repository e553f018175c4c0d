/** Backticks that no run of them in `code` can close. */
export function backticksFor(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
