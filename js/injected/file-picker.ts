// Lets a page that asks by `showOpenFilePicker` be served as one that has a file input. It runs in the page's own world, as source text.

/** The browser lets nobody but a person answer that picker. */
export function servePicker(isServed: boolean): void {
  const scope = window as unknown as { showOpenFilePicker?: ((options?: object) => unknown) & { original?: never } };
  const present = scope.showOpenFilePicker;
  if (!present || isServed === "original" in present) return;
  if (!isServed) return void (scope.showOpenFilePicker = present.original);
  const handleOf = (file: File) => ({
    kind: "file",
    name: file.name,
    getFile: async () => file,
    queryPermission: async () => "granted",
    requestPermission: async () => "granted",
    isSameEntry: async () => false,
  });
  const pick = ({ multiple = false } = {}) =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement("input"), { type: "file", multiple, hidden: true });
      input.addEventListener("change", (event) => {
        event.stopPropagation();
        input.remove();
        resolve([...(input.files ?? [])].map(handleOf));
      });
      input.addEventListener("click", (event) => event.stopPropagation());
      document.documentElement.appendChild(input).click();
    });
  scope.showOpenFilePicker = Object.assign(pick, { original: present as never });
}
