import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.css";
import { stockBox } from "./stock.js";

const { box, rows, columns } = stockBox();
const grid = new TabulatorFull(box, {
  data: rows,
  height: box.clientHeight,
  renderHorizontal: "virtual",
  columns: columns.map((field, at) => ({ field, title: field, width: 130, editor: at > 0 && "input" })),
});
window.held = () => grid.getData();
