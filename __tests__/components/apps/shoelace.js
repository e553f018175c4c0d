import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/range/range.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import { FRUITS } from "./data.js";

const options = FRUITS.map((fruit) => `<sl-option value="${fruit}">${fruit}</sl-option>`).join("");
document.body.innerHTML = `
  <div style="width: 500px">
    <sl-select id="fruit" label="Fruit" value="Apple">${options}</sl-select>
    <sl-select id="fruits" label="Basket" value="Cherry" multiple clearable>${options}</sl-select>
    <sl-input id="date" label="Due" type="date"></sl-input>
    <sl-range id="volume" label="Volume" max="500" value="10"></sl-range>
    <sl-switch id="alerts">Alerts</sl-switch>
  </div>`;
const valueOf = (id) => document.getElementById(id)[id === "alerts" ? "checked" : "value"];
Object.defineProperty(window, "values", {
  get: () => Object.fromEntries(["fruit", "fruits", "date", "volume", "alerts"].map((id) => [id, valueOf(id)])),
});
