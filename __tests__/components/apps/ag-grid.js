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
const EXTRAS = {
  filters: { defaultColDef: { filter: true, floatingFilter: true } },
  top: { pinnedTopRowData: [{ Sku: "Pinned" }] },
  bottom: { pinnedBottomRowData: [{ Sku: "Pinned" }] },
};
createGrid(box, { rowData: rows, columnDefs, ...EXTRAS[new URLSearchParams(location.search).get("with")] });
window.held = () => rows;
