import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-javascript.js";
import { editorBox } from "./editor-box.js";

const { box, text, readOnly } = editorBox();
const editor = ace.edit(box, { value: text, mode: "ace/mode/javascript", useWorker: false, readOnly });
window.held = () => editor.getValue();
