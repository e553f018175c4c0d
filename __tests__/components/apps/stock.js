/** The data of the grids. `held()` gives the library's own. */
export function stockBox() {
  document.body.innerHTML = '<h1>Stock</h1><div id=box style="width:700px;overflow:hidden"></div>';
  const query = new URLSearchParams(location.search);
  document.querySelector("#box").style.height = `${query.get("height") ?? 400}px`;
  const months = Array.from({ length: Number(query.get("months") ?? 12) }, (_, at) => `M${at + 1}`);
  const names = { 3: "Assam", 150: "Sencha", 7: "Mate", 170: "Mate" };
  const rows = Array.from({ length: Number(query.get("rows") ?? 200) }, (_, at) => ({
    Sku: `T-${at}`,
    Name: names[at] ?? `Tea ${at}`,
    ...Object.fromEntries(months.map((month, column) => [month, String(at * 100 + column)])),
    Qty: String(at % 9),
  }));
  return { box: document.querySelector("#box"), rows, columns: Object.keys(rows[0]) };
}
