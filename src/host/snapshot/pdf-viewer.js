// Runs in the browser's PDF viewer, which alone has the bytes that it was sent.
/* oxlint-disable no-underscore-dangle, no-unused-vars -- the names are the viewer's, and the hub adds the call */
async function askViewer(wantsBytes, page, largest) {
  const viewer = document.querySelector("pdf-viewer");
  if (viewer?.showPasswordDialog_) return { state: "encrypted" };
  if (viewer?.loadState_ === "failed") return { state: "broken" };
  if (viewer?.loadState_ !== "success") return { state: "loading" };
  const facts = { state: "ready", title: viewer.title_, pages: viewer.docLength_ };
  if (page) viewer.viewport.goToPage(page - 1);
  if (!wantsBytes) return facts;
  const plugin = viewer.currentController;
  const parts = [];
  if (plugin.getSaveDataBlock) {
    for (let [offset, size] = [0, 1]; offset < size; offset += parts.at(-1).byteLength) {
      const block = await plugin.getSaveDataBlock("ORIGINAL", offset, offset && Math.min(size - offset, 8e6));
      if ((size = block.totalFileSize) > largest) return { ...facts, state: "tooLarge" };
      parts.push(block.dataToSave);
    }
  } else {
    // Older viewers give it whole, and only as a copy with the edits.
    parts.push((await plugin.save("EDITED")).dataToSave);
  }
  const reader = new FileReader();
  reader.readAsDataURL(new Blob(parts));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return { ...facts, bytes: reader.result.slice(reader.result.indexOf(",") + 1) };
}
