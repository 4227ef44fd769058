/** @typedef {{column: number, numeric: boolean, descending: boolean}} Order */

/** @type {Record<string, number>} */
const tableUnits = {
  K: 2 ** 10,
  KiB: 2 ** 10,
  MiB: 2 ** 20,
  GiB: 2 ** 30,
  TiB: 2 ** 40,
  PiB: 2 ** 50,
  µs: 1e3,
  ms: 1e6,
  s: 1e9,
};

/**
 * The number in a cell such as "1,024 B", "▸ 3" or "1.5 ms", in bytes or nanoseconds. Without one, it is NaN.
 * @param {string} cell
 */
function tableNumber(cell) {
  const [, digits, unit] = cell.replaceAll(",", "").match(/(-?(?:\d*\.?\d+(?:e[-+]?\d+)?|Inf)) ?([a-zµ]*)/i) ?? [];
  return Number(digits?.replace("Inf", "Infinity")) * (tableUnits[unit] ?? 1);
}

/**
 * Returns the rows in an order. Those with no number in a column of numbers come last.
 * @template Row
 * @param {Row[]} rows
 * @param {Order | undefined} order
 * @param {(row: Row, column: number) => string} cellOf
 */
function tableSorted(rows, order, cellOf) {
  if (!order) return rows;
  const sign = order.descending ? -1 : 1,
    { compare } = new Intl.Collator("en", { numeric: true });
  const keyed = rows
    .map((row) => cellOf(row, order.column))
    .map((text, i) => ({ row: rows[i], text, n: tableNumber(text) }));
  keyed.sort((a, b) =>
    order.numeric ? +isNaN(a.n) - +isNaN(b.n) || sign * (a.n - b.n) || 0 : sign * compare(a.text, b.text),
  );
  return keyed.map(({ row }) => row);
}

/**
 * Makes the heads of a table, in each of its panels, sort it: up, down, and back to its own order.
 * @param {HTMLElement} root
 * @param {(order: Order | undefined) => void} sort
 */
function tableHeads(root, sort) {
  const heads = [...root.querySelectorAll("th")].map((th) => {
    const look = "font-size:9px;color:inherit;background:none;border:0;padding:0 0 0 3px;cursor:inherit";
    const arrow = Object.assign(element("button", look), { ariaLabel: `Sort by ${th.textContent}` });
    th.append(ownKeys(screenOnly(arrow)));
    Object.assign(th.style, { cursor: "pointer", whiteSpace: th.textContent?.includes(" ") ? "" : "nowrap" });
    return { th, arrow };
  });
  /** @type {(column: number, direction: string | null) => void} */
  const mark = (column, direction) =>
    heads.forEach(({ th, arrow }) => {
      th.ariaSort = th.cellIndex === column ? direction : null;
      arrow.style.opacity = th.ariaSort ? "" : "0.45";
      arrow.textContent = { ascending: "▲", descending: "▼" }[th.ariaSort ?? ""] ?? "△";
    });
  mark(0, null);
  for (const { th } of heads) {
    th.onclick = () => {
      const direction = { "": "ascending", ascending: "descending" }[th.ariaSort ?? ""] ?? null;
      mark(th.cellIndex, direction);
      const order = {
        column: th.cellIndex,
        numeric: th.style.textAlign === "right",
        descending: direction === "descending",
      };
      sort(direction ? order : undefined);
    };
  }
}

activate(".slicelab-sorts", (root) => {
  const bodies = [...root.querySelectorAll("tbody")],
    rows = bodies.flatMap((body) => [...body.rows]);
  const perPanel = bodies[0].rows.length;
  tableHeads(root, (order) => {
    const sorted = tableSorted(rows, order, (row, column) => row.cells[column].textContent ?? "");
    sorted.forEach((row, i) => bodies[Math.floor(i / perPanel)].append(row));
  });
});
