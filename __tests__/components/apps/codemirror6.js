import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";
import { editorBox } from "./editor-box.js";

const { box, text, readOnly } = editorBox();
const options = [
  EditorView.theme({ "&": { height: "300px" } }),
  EditorView.lineWrapping,
  EditorView.editable.of(!readOnly),
];
const editor = new EditorView({ doc: text, parent: box, extensions: [basicSetup, javascript(), ...options] });
window.held = () => editor.state.doc.toString();
