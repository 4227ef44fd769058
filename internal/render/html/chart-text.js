/**
 * The words around a chart. They are built from elements, so that no text is ever read as markup.
 * @typedef {{seriesName: string, seriesIndex: number, dataIndex: number, color: string, value: any,
 *   data: {name?: string}}} Hovered
 */
const chartFont = "12px sans-serif";
const chartPen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
chartPen.font = chartFont;

/** @param {string} text */
const textWidth = (text) => chartPen.measureText(text).width;

/**
 * Writes a value as doc.Quantity does: with commas, to some significant digits, and a time in the unit that suits it.
 * @param {number} value
 */
function chartNumber(value, unit = "", digits = 6) {
  for (const larger of unit === " ns" ? [" µs", " ms", " s"] : []) {
    if (Math.abs(value) >= 1000) [value, unit] = [value / 1000, larger];
  }
  const size = Math.abs(value);
  if (!size) return "0" + unit;
  if (size < 1e-4 || size >= 1e15) return Number(value.toPrecision(digits)).toExponential() + unit;
  const decimals = Math.max(digits - 1 - Math.floor(Math.log10(size)), 0);
  return value.toLocaleString("en", { maximumFractionDigits: decimals }) + unit;
}

/**
 * Breaks text into lines that fit a width, after a space or a slash where one is near.
 * @param {string} text
 * @param {number} width
 */
function wrapText(text, width) {
  const lines = [];
  let line = "";
  for (const rune of text) {
    if (line && textWidth(line + rune) > width) {
      const gap = Math.max(line.lastIndexOf(" "), line.lastIndexOf("/")) + 1;
      const end = gap > line.length / 2 ? gap : line.length;
      lines.push(line.slice(0, end));
      line = line.slice(end);
    }
    line += rune;
  }
  return [...lines, line];
}

/**
 * @param {string} color
 * @param {string} title
 * @param {...(string | undefined)} lines
 */
function chartTipRow(color, title, ...lines) {
  return element(
    "div",
    `border-left:4px solid ${color};padding-left:6px;margin:3px 0`,
    element("b", "display:block", title),
    lines.filter(Boolean).join("\n"),
  );
}

/**
 * @param {Series} series
 * @param {() => void} onclick
 * @param {boolean} hidden
 */
function chartKey({ name = "", type, itemStyle, lineStyle }, onclick, hidden) {
  const dots = lineStyle?.opacity === 0;
  const shape = dots
    ? "width:7px;height:7px;border:2px solid;rotate:45deg"
    : `width:22px;border-top:${type === "bar" ? "10px solid" : "2px " + (lineStyle?.type ?? "solid")}`;
  const swatch = element("span", "flex:none;" + shape);
  swatch.style.borderColor = itemStyle?.color ?? "";
  const style = "display:flex;gap:6px;align-items:center;padding:2px 0;cursor:pointer;overflow-wrap:anywhere";
  const key = element("span", style + (hidden ? ";opacity:0.45;text-decoration:line-through" : ""), swatch, name);
  key.onkeydown = (event) => (event.key === "Enter" || event.key === " " ? (onclick(), false) : true);
  return Object.assign(key, { role: "checkbox", ariaChecked: String(!hidden), tabIndex: 0, onclick });
}

/**
 * A legend that wraps. A click on a key adds its series to hidden, or takes it out.
 * @param {Series[]} all
 * @param {Set<Series>} hidden
 * @param {() => void} changed
 */
function chartLegend(all, hidden, changed) {
  /** @type {(series: Series) => HTMLElement} */
  const keyOf = (series) => {
    const key = chartKey(
      series,
      () => {
        if (!hidden.delete(series)) hidden.add(series);
        const next = keyOf(series);
        key.replaceWith(next);
        next.focus({ preventScroll: true });
        changed();
      },
      hidden.has(series),
    );
    return key;
  };
  return element(
    "div",
    "display:flex;flex-wrap:wrap;gap:0 16px;font-size:12px",
    ...all.filter((series) => series.name).map(keyOf),
  );
}
