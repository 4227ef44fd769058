/** A table of a user's rows, with a filter, pages and a download. */

const tablePage = 20;

/** @type {Record<string, (a: number, b: number) => boolean>} */
const tableComparisons = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => a === b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

/**
 * Reads a filter such as `rust N > 1,000 Time<2ms Name="a b"`. A row must pass each of its terms.
 * @param {string} filter
 * @param {{name: string, numeric: boolean}[]} columns
 * @returns {(row: string[]) => boolean}
 */
function tableFilter(filter, columns) {
  /** @param {string} text */
  const plain = (text) => text.toLowerCase().replace(/(?<=\d),(?=\d{3})|"/g, "");
  const terms = filter.matchAll(/([^\s<>=!]+)\s*(<=|>=|!=|==|[<>=])\s*("[^"]*"?|\S*(?: [nuµm]?s\b)?)|"[^"]*"?|\S+/g);
  const tests = [...terms].map(([term, name = "", sign, value]) => {
    const column = columns.findIndex((each) => each.name.toLowerCase() === name.toLowerCase());
    const holds = tableComparisons[sign],
      wanted = plain(column < 0 ? term : value);
    const number = tableNumber(wanted.replace(/[uμ]s$/, "µs").replaceAll("_", ""));
    return (/** @type {string[]} */ row) => {
      if (column < 0) return row.some((cell) => plain(cell).includes(wanted));
      if (!value) return true; // it is still being typed
      if (columns[column].numeric && !isNaN(number)) return holds(tableNumber(row[column]), number);
      return holds(plain(row[column]).localeCompare(wanted, "en", { numeric: true }), 0);
    };
  });
  return (row) => tests.every((test) => test(row));
}

/** @param {Element} root */
async function tableDownload(root) {
  const data = JSON.parse(root.closest(".slicelab")?.querySelector(".slicelab-csv")?.textContent ?? "");
  const { csv } = typeof data === "string" ? await unpack(data) : data;
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  Object.assign(element("a", ""), { href, download: "rows.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

activate(".slicelab-browse", (root, /** @type {string[][]} */ rows) => {
  const body = /** @type {HTMLElement} */ (root.querySelector("tbody"));
  const columns = [...root.querySelectorAll("th")].map((th) => ({
    name: th.textContent ?? "",
    numeric: th.style.textAlign === "right",
  }));
  /** @type {Order | undefined} */
  let order,
    found = rows,
    first = 0;
  const status = Object.assign(element("span", "font-variant-numeric:tabular-nums"), { role: "status" });

  /** @param {number} start */
  const turnTo = (start) => {
    first = start;
    const shown = found.slice(first, first + tablePage),
      last = first + shown.length;
    const look = columns.map(({ numeric }) => (numeric ? "text-align:right;white-space:nowrap" : "text-align:left"));
    body.replaceChildren(
      ...shown.map((row) => element("tr", "", ...row.map((cell, i) => element("td", look[i], cell)))),
    );
    const [from, to, matches, all] = [first + 1, last, found.length, rows.length].map((n) => n.toLocaleString("en"));
    const place = found.length > tablePage ? `${from}–${to} of ` : "";
    status.textContent =
      found.length < rows.length ? `${place}${matches} that match, among ${all}` : place && place + all;
    for (const [turn, canTurn] of /** @type {const} */ ([
      [back, first > 0],
      [next, last < found.length],
    ])) {
      turn.hidden = found.length <= tablePage;
      turn.ariaDisabled = String(!canTurn); // a disabled button would lose the focus
      turn.style.opacity = canTurn ? "" : "0.4";
    }
  };
  const search = () => {
    found = tableSorted(rows.filter(tableFilter(filter.value, columns)), order, (row, column) => row[column]);
    turnTo(0);
  };
  const back = Object.assign(
    button("◂", () => turnTo(Math.max(first - tablePage, 0))),
    { ariaLabel: "Previous rows" },
  );
  const next = Object.assign(
    button("▸", () => first + tablePage < found.length && turnTo(first + tablePage)),
    { ariaLabel: "Next rows" },
  );
  const example = columns.findIndex(({ numeric }) => numeric),
    middle = rows[rows.length >> 1][example];
  const filter = screenOnly(
    Object.assign(element("input", `${controlLook};flex:0 1 240px;min-width:140px`), {
      type: "search",
      ariaLabel: "Filter the rows",
      spellcheck: false,
      autocapitalize: "off",
      placeholder: middle ? `Filter: text, or ${columns[example].name} > ${middle}` : "Filter",
      oninput: (/** @type {Event} */ event) => (event.stopPropagation(), search()),
    }),
  );
  tableHeads(root, (chosen) => ((order = chosen), search()));
  const tools = [
    filter,
    button("Download CSV", () => tableDownload(root)),
    element("span", "white-space:nowrap", back, " ", next),
    status,
  ];
  root.before(
    ownKeys(
      element(
        "div",
        "display:flex;flex-wrap:wrap;align-items:center;gap:4px 8px;font-size:12px;margin:6px 0 2px",
        ...tools,
      ),
    ),
  );
  turnTo(0);
});
