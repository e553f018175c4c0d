import Quill from "quill";
import "quill/dist/quill.snow.css";

document.body.innerHTML =
  "<div id=box><p>A <strong>very bold</strong> claim about tea.</p><p>The <em>second</em> line about tea.</p></div>";
const editor = new Quill("#box", { theme: "snow" });
editor.root.ariaLabel = "Body";
window.held = () => editor.getSemanticHTML().replaceAll("&nbsp;", " ");
