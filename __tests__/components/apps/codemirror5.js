import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/javascript/javascript.js";
import { editorBox } from "./editor-box.js";

const { box, text, readOnly } = editorBox();
const editor = CodeMirror(box, {
  value: text,
  mode: "javascript",
  lineNumbers: true,
  autoCloseBrackets: true,
  readOnly,
});
window.held = () => editor.getValue();
