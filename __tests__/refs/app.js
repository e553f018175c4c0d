// Runs in the page: a list that knows its own records, and notes for which one each press was.
export function startApp({ layout, redraw, words, columns, hasKeys, control, records, pageSize }) {
  const state = { records, order: null, filter: null, start: 0, route: 0 };
  const holder = document.querySelector("#list");
  const [tag, cellTag] = { table: ["tr", "td"], list: ["li", "span"] }[layout] ?? ["div", "div"];
  const keyed = new Map();
  window.pressed = [];

  const matching = () => state.records.filter((record) => !state.filter || record[state.filter[0]] === state.filter[1]);
  const ordered = () =>
    state.order ? matching().toSorted((a, b) => String(a[state.order]).localeCompare(b[state.order])) : matching();
  window.shown = () => ordered().slice(state.start, state.start + pageSize);

  function makeRow() {
    const row = Object.assign(document.createElement(tag), { className: layout === "cards" ? "card" : "" });
    if (layout === "grid") row.role = "row";
    const cells = Array.from({ length: columns.length + 1 }, () => document.createElement(cellTag));
    for (const cell of cells) if (layout === "grid") cell.role = "gridcell";
    row.append(...cells);
    row.texts = control.isFirst ? cells.slice(1) : cells.slice(0, -1);
    cells.at(control.isFirst ? 0 : -1).innerHTML = control.html.replace("NAME", words.action);
    row.control = cells.at(control.isFirst ? 0 : -1).firstChild;
    row.control.onclick = (event) => (event.preventDefault(), window.pressed.push(row.record.id));
    return row;
  }

  function write(row, record, at) {
    const fields = { ...record, place: state.start + at + 1, initial: record.name[0] };
    row.record = record;
    if (hasKeys) row.dataset.id = record.id;
    for (const [column, name] of columns.entries()) row.texts[column].textContent = fields[name];
    if (redraw === "virtual") Object.assign(row.style, { position: "absolute", top: `${at * 30}px`, display: "flex" });
    return row;
  }

  let rows = [];
  function draw() {
    const visible = window.shown();
    const reused = { anew: [], inPlace: rows, virtual: [...rows.slice(1), ...rows.slice(0, 1)] }[redraw];
    rows = visible.map((record, at) => write((reused ? reused[at] : keyed.get(record.id)) ?? makeRow(), record, at));
    for (const row of rows) keyed.set(row.record.id, row);
    if (layout === "flat") holder.replaceChildren(...rows.flatMap((row) => (row.cells ??= [...row.children])));
    else if (redraw !== "virtual") holder.replaceChildren(...rows);
    else {
      for (const row of [...holder.children]) if (!rows.includes(row)) row.remove();
      holder.append(...rows.filter((row) => !row.isConnected));
    }
    document.querySelector("h1").textContent = words.title.replace("COUNT", matching().length);
  }

  const CHANGES = {
    redraw() {},
    sort: ({ field }) => (state.order = field),
    filter: ({ field, record }) => Object.assign(state, { filter: [field, record[field]], start: 0 }),
    page: () => (state.start += redraw === "virtual" ? 2 : pageSize),
    insert: ({ record, fresh }) => state.records.splice(state.records.indexOf(record), 0, fresh),
    delete: ({ record }) => state.records.splice(state.records.indexOf(record), 1),
    edit: ({ record, fresh, field }) => (record[field] = fresh[field]),
    // The new record is as like the old one as another record can be.
    replace: ({ record, fresh }) =>
      state.records.splice(state.records.indexOf(record), 1, {
        ...record,
        id: fresh.id,
        number: fresh.number,
        name: fresh.name,
      }),
    route() {
      history.pushState(null, "", `/accounts/${++state.route}/list`);
      state.records = state.records.map((record) => ({ ...record, id: record.id + 10_000 }));
    },
  };
  window.change = ({ name, at, ...rest }) => {
    const visible = window.shown();
    if (visible.length > 0) CHANGES[name]({ ...rest, record: visible[at % visible.length] });
    draw();
  };
  draw();
}
