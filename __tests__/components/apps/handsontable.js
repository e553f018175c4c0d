import Handsontable from "handsontable";
import { stockBox } from "./stock.js";

const { box, rows, columns } = stockBox();
const grid = new Handsontable(box, {
  data: rows,
  colHeaders: columns,
  columns: columns.map((data, at) => ({ data, readOnly: at === 0 })),
  colWidths: 130,
  fixedColumnsStart: 1,
  width: 700,
  height: 400,
  licenseKey: "non-commercial-and-evaluation",
});
window.held = () => grid.getSourceData();
