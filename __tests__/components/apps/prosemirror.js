import { exampleSetup } from "prosemirror-example-setup";
import { DOMParser, DOMSerializer } from "prosemirror-model";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";

const source = document.createElement("div");
source.innerHTML = "<p>A <strong>very bold</strong> claim about tea.</p><p>The <em>second</em> line about tea.</p>";
const state = EditorState.create({
  doc: DOMParser.fromSchema(schema).parse(source),
  plugins: exampleSetup({ schema }),
});
const editor = new EditorView(document.body, { state, attributes: { "aria-label": "Body" } });
window.held = () => {
  source.replaceChildren(DOMSerializer.fromSchema(schema).serializeFragment(editor.state.doc.content));
  return source.innerHTML;
};
