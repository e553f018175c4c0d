import IMask from "imask";
import { $ } from "jquery";
import addSelect2 from "select2";
import "select2/dist/css/select2.css";
import { FRUITS, TOWNS } from "./data.js";

addSelect2(window, $);
const options = FRUITS.map((fruit) => `<option>${fruit}</option>`).join("");
document.body.innerHTML = `
  <p><label for="fruit">Fruit</label> <select id="fruit" style="width: 300px">${options}</select>
  <p><label for="fruits">Basket</label> <select id="fruits" multiple style="width: 300px">${options}</select>
  <p><label for="town">Town</label> <select id="town" style="width: 300px"></select>
  <p><label>Phone <input id="phone"></label> <label>Price <input id="price"></label>`;
$("#fruits").val(["Cherry"]);
$("#fruit, #fruits").select2();
function transport({ data }, answer) {
  const towns = TOWNS.filter((town) => town.includes(data.term)).slice(0, 8);
  setTimeout(answer, 100, { results: towns.map((text) => ({ id: text, text })) });
  return {};
}
$("#town").select2({ ajax: { transport, delay: 200 }, minimumInputLength: 2 });
const phone = IMask(document.getElementById("phone"), { mask: "+{1} (000) 000-0000", lazy: false });
const price = IMask(document.getElementById("price"), { mask: Number, thousandsSeparator: ",", radix: "." });
Object.defineProperty(window, "values", {
  get: () => ({
    fruit: $("#fruit").val(),
    fruits: $("#fruits").val(),
    town: $("#town").val(),
    phone: phone.unmaskedValue,
    price: price.typedValue,
  }),
});
