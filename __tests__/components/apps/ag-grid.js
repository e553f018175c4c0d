import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { stockBox } from "./stock.js";

ModuleRegistry.registerModules([AllCommunityModule]);
const { box, rows, columns } = stockBox();
const columnDefs = columns.map((field, at) => ({
  field,
  headerName: field,
  editable: at > 0,
  pinned: at === 0 ? "left" : null,
  width: 130,
}));
createGrid(box, { rowData: rows, columnDefs });
window.held = () => rows;
