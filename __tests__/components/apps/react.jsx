import { useState } from "react";
import { createRoot } from "react-dom/client";
import { START } from "./data.js";

/** Renders `Form`, and keeps the components' own values in `window.values`. */
export function mount(Form) {
  function App() {
    const [values, setValues] = useState(START);
    window.values = values;
    return <Form values={values} set={(name) => (value) => setValues((old) => ({ ...old, [name]: value }))} />;
  }
  createRoot(document.body.appendChild(document.createElement("div"))).render(<App />);
}
