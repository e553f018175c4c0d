// Types a secret into the focused field. Returns what went wrong, or an empty text.
// oxlint-disable-next-line no-unused-vars -- the hub hands this declaration to the page, which calls it
async function typeSecret(wantedOrigin, text, name) {
  if (self.origin !== wantedOrigin) return `it is for ${wantedOrigin}, and this field is on ${self.origin}`;
  const focused = (root = document) =>
    root.activeElement?.shadowRoot ? focused(root.activeElement.shadowRoot) : root.activeElement;
  // A code often goes into a box for each digit, and the page moves the focus.
  const parts = focused()?.maxLength === 1 ? [...text] : [text];
  const filled = new Set();
  for (const part of parts) {
    const field = focused();
    if (!field?.matches("input:read-write, textarea:read-write") || filled.has(field))
      return "it goes only into an input or a textarea that has the focus";
    filled.add(field);
    // These mark the field for our other code, and keep its text out of pictures and the clipboard.
    const marks = {
      "--ego-native-secret": name,
      "-webkit-text-security": "disc",
      "-webkit-text-fill-color": "transparent",
      "caret-color": "transparent",
      "box-shadow": "inset 0 0 0 100vmax #8a8f98",
      transition: "none",
    };
    for (const [property, value] of Object.entries(marks)) field.style.setProperty(property, value, "important");
    field.select();
    document.execCommand("insertText", false, part);
    field.addEventListener("beforeinput", function unmark({ isTrusted }) {
      if (!isTrusted || field.selectionEnd - field.selectionStart < field.value.length) return;
      for (const property of Object.keys(marks)) field.style.removeProperty(property);
      field.removeEventListener("beforeinput", unmark);
    });
    if (parts.length > 1) await new Promise((resolve) => setTimeout(resolve, 30));
    else if (field.value.replace(/[\s-]/g, "") !== text.replace(/[\s-]/g, "") && field.value !== "")
      return "the field did not take all of it. It may have a length limit or a mask";
  }
  return "";
}
