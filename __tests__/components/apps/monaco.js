import * as monaco from "monaco-editor/editor/editor.api.js";
import "monaco-editor/editor/contrib/clipboard/browser/clipboard.js";
import "monaco-editor/editor/contrib/indentation/browser/indentation.js";
import { editorBox } from "./editor-box.js";

const { box, text, readOnly } = editorBox();
monaco.languages.register({ id: "c" });
monaco.languages.setLanguageConfiguration("c", {
  brackets: [["{", "}"]],
  autoClosingPairs: [{ open: "(", close: ")" }],
});
const editor = monaco.editor.create(box, { value: text, language: "c", readOnly });
window.held = () => editor.getValue();
