// Fields that hold a stored secret or a password.

/** The keeper marks the field that it has typed a secret into. */
function secretNameOf(field: Element): string {
  return (field as HTMLElement).style?.getPropertyValue("--ego-native-secret") ?? "";
}

export function holdsSecret(field: Element): boolean {
  return secretNameOf(field) !== "" && (field as HTMLInputElement).value !== "";
}

/** A field's value as a script may know it. */
export function shownValueOf(field: Element): string {
  return holdsSecret(field) ? `[secret ${secretNameOf(field)}]` : (field as HTMLInputElement).value;
}

export function typedPasswords(): string[] {
  const fields = [...document.querySelectorAll<HTMLInputElement>("input[type=password]")];
  return fields.filter((field) => field.value !== "" && !holdsSecret(field)).map(({ value }) => value);
}
