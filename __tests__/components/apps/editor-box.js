/** Each editor's page has a labelled box, and gives the library's own text by `held()`. */
export function editorBox() {
  document.body.innerHTML =
    '<h1>Settings</h1><p><label>Title <input></label></p><label>Source</label><div id=box style="width:700px;height:300px"></div><button>Save</button>';
  const query = new URLSearchParams(location.search);
  const line = (at) => (at % 3 === 0 ? `function f${at}(a) {` : at % 3 === 1 ? `\treturn [a, "v${at}"];` : "}");
  const text = Array.from({ length: Number(query.get("lines") ?? 300) }, (_, at) => line(at)).join("\n");
  return { box: document.querySelector("#box"), text, readOnly: query.has("readonly") };
}
