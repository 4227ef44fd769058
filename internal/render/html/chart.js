/**
 * @typedef {typeof import("echarts")} ECharts
 * @typedef {{name?: string, value: number[]}} Item
 * @typedef {{name?: string, step?: string, data: Item[]}} Series
 * @typedef {{type: string, data?: string[], minInterval?: number}} Axis
 * @typedef {{series: Series[], xAxis: Axis[], yAxis: Axis[], legend: {show?: boolean}, dataZoom?: object[], visualMap?: object[]}} Option
 * @typedef {{option: Option, library: {served: string, cdn: string, integrity: string}}} ChartData
 */
const page = /** @type {{echarts?: ECharts, slicelabECharts?: Promise<ECharts>}} */ (/** @type {unknown} */ (window));

/**
 * Finds ECharts on the page, else at the Jupyter server, else at the CDN.
 * @param {ChartData["library"]} library
 * @returns {Promise<ECharts>}
 */
async function loadECharts({ served, cdn, integrity }) {
  if (page.echarts?.version?.startsWith("5.")) return page.echarts;
  const config = document.getElementById("jupyter-config-data");
  const urls = config ? [JSON.parse(config.textContent ?? "").baseUrl + served, cdn] : [cdn];
  for (const url of urls) {
    const response = await fetch(url, { integrity }).catch(() => null);
    if (!response?.ok) continue;
    // Run as a CommonJS module, so that no AMD loader on the page takes it.
    const exports = /** @type {ECharts} */ ({});
    new Function("exports", "module", await response.text())(exports, {});
    return exports;
  }
  page.slicelabECharts = undefined;
  throw new Error("ECharts could not be loaded");
}

/**
 * Builds a tooltip from elements, so that no text is ever read as markup.
 * @param {{seriesName: string, seriesType: string, color: string, data: Item}[]} items
 */
function tooltip(items) {
  const told = items.filter((item) => item.data.name);
  const rows = (told.length ? told : items).map(({ seriesName, seriesType, color, data }) =>
    element("div", `border-left:4px solid ${color};padding-left:6px;margin:3px 0;white-space:pre-wrap;max-width:460px`,
      element("b", "", seriesType === "line" ? seriesName + "\n" : ""),
      data.name || data.value.map((n) => n.toLocaleString("en")).join(", ")));
  return element("div", "font-size:12px;line-height:1.3;color:#1f2328", ...rows);
}

/**
 * The range of y that the series cover from x = from to x = to.
 * @param {Series[]} series
 * @param {number} from
 * @param {number} to
 */
function visibleRange(series, from, to) {
  const ys = series.flatMap(({ data, step }) => data.flatMap(({ value: [x, y] }, i) => {
    const [nextX, nextY] = data[i + 1]?.value ?? [x, y];
    if (x > to || nextX < from) return [];
    const slope = step || nextX === x ? 0 : (nextY - y) / (nextX - x);
    return [Math.max(x, from), Math.min(nextX, to)].map((at) => y + slope * (at - x));
  }));
  return [Math.min(...ys), Math.max(...ys)];
}

/**
 * How many rows the legend wraps to, erring on the side of more.
 * @param {Series[]} series
 * @param {number} width
 */
function legendRows(series, width) {
  let rows = 1, x = 20;
  for (const { name = "" } of series) {
    const item = 42 + 6.6 * name.length;
    if (x + item > width && x > 20) [rows, x] = [rows + 1, 20];
    x += item;
  }
  return rows;
}

/** @param {number | string} value */
function tick(value) {
  if (typeof value === "string") return value;
  return value < 1e7 ? value.toLocaleString("en") : Number(value.toPrecision(6)).toExponential();
}

/**
 * The settings of a log axis. ECharts ticks one well only over 2 to 9 powers of its base.
 * @param {number[]} values
 */
function logAxis(values) {
  const decades = Math.log10(Math.max(...values) / Math.min(...values));
  if (!(decades > 0.7)) return { type: "value", scale: true };
  return { type: "log", logBase: decades < 2 ? 2 : 10 ** Math.ceil(decades / 7) };
}

activate(".slicelab-chart", async (root, /** @type {ChartData} */ { option, library }) => {
  const echarts = await (page.slicelabECharts ??= loadECharts(library));
  const still = /** @type {HTMLImageElement} */ (root.querySelector("img"));
  const area = element("div", "height:400px");
  area.setAttribute("role", "img");
  area.setAttribute("aria-label", still.alt);
  root.append(area);
  const chart = echarts.init(area, null, { renderer: "svg" });
  let log = option.xAxis[0].type === "log";

  const restyle = () => {
    if (!area.clientWidth) return;
    const color = getComputedStyle(root).color;
    const top = 32 + (option.legend.show ? 24 * legendRows(option.series, area.clientWidth) : 0);
    const axis = { axisLabel: { color, formatter: tick }, nameTextStyle: { color }, axisLine: { lineStyle: { color: "#8a929b" } }, splitLine: { lineStyle: { color: "#8884" } } };
    area.style.height = 345 + top + "px";
    chart.resize();
    chart.setOption({
      grid: { top, left: 12, right: option.visualMap ? 70 : 36, bottom: option.dataZoom ? 62 : 26, containLabel: true },
      legend: { textStyle: { color }, inactiveColor: "#8888" },
      tooltip: { confine: true, formatter: (/** @type {never} */ items) => tooltip([items].flat()) },
      xAxis: axis,
      yAxis: { ...axis, nameTextStyle: { color, align: "left" } },
      ...(option.visualMap && { visualMap: { textStyle: { color } } }),
      ...(option.dataZoom && { dataZoom: [{}, { height: 18, bottom: 10, showDetail: false, showDataShadow: false, brushSelect: false }] }),
    });
  };

  const draw = () => {
    const shown = structuredClone(option);
    if (option.dataZoom) {
      for (const s of shown.series) s.data = s.data.filter((item) => !log || item.value.every((n) => n > 0));
      [shown.xAxis[0], shown.yAxis[0]].forEach((axis, i) => Object.assign(axis,
        log ? logAxis(shown.series.flatMap((s) => s.data.map((item) => item.value[i]))) : { type: "value", scale: true }));
      if (!log) Object.assign(shown.xAxis[0], { min: "dataMin", max: "dataMax" });
    }
    chart.setOption(/** @type {import("echarts").EChartsCoreOption} */ (shown), true);
    restyle();
  };

  // Zooming along x would leave the first steps flat, so y follows.
  chart.on("datazoom", () => {
    const [zoom] = /** @type {{startValue: number, endValue: number}[]} */ (chart.getOption().dataZoom);
    const [low, high] = visibleRange(option.series, zoom.startValue, zoom.endValue);
    const unit = Math.max(10 ** Math.floor(Math.log10(high - low || 1)) / 2, option.yAxis[0].minInterval ?? 0);
    chart.setOption({
      xAxis: { axisLabel: { showMinLabel: false, showMaxLabel: false } },
      yAxis: log ? {} : { min: Math.floor(low / unit) * unit, max: Math.ceil(high / unit) * unit },
    });
  });

  try {
    draw();
  } catch (error) {
    area.remove();
    throw error;
  }
  if (option.dataZoom) {
    const scale = button(log ? "Linear axes" : "Log axes", () => {
      log = !log;
      scale.textContent = log ? "Linear axes" : "Log axes";
      draw();
    });
    root.append(element("div", "font-size:12px", scale, " ", button("Reset zoom", draw), " Scroll or drag the slider to zoom. Hover for the reason."));
  }
  still.style.display = "none";
  new ResizeObserver(restyle).observe(root);
  // JupyterLab names a new theme on the body once its colours have loaded.
  new MutationObserver(restyle).observe(document.body, { attributeFilter: ["data-jp-theme-name", "data-vscode-theme-kind"] });
});
