/**
 * @typedef {typeof import("echarts")} ECharts
 * @typedef {{name?: string, value: any}} Item
 * @typedef {{name?: string, type: string, step?: string, symbol?: string, showSymbol?: boolean,
 *   stack?: string, data: Item[], itemStyle?: {color?: string}, lineStyle?: {type?: string, opacity?: number}}} Series
 * @typedef {{type?: string, name?: string, data?: (string | number)[], minInterval?: number,
 *   axisLabel?: {formatter?: string}, min?: unknown, max?: unknown}} Axis
 * @typedef {{series: Series[], xAxis: Axis[], yAxis: Axis[], legend: {show?: boolean},
 *   title?: {text?: string}, dataZoom?: object[], visualMap?: {text?: string[]}[]}} Option
 * @typedef {{alt: string, option: Option, library: {served: string, cdn: string, integrity: string}}} ChartData
 * @typedef {{width: number, log: boolean, zoom: number[],
 *   hidden: Set<Series>}} View what the reader has chosen; zoom is in percent
 * @typedef {{height: number, controls?: number, tip: (items: Hovered[]) => Node[], series: object[],
 *   settings: Record<string, object>}} Drawing
 * @typedef {(option: Option, view: View) => Drawing} Layout
 */
const chartPage = /** @type {{echarts?: ECharts, slicelabECharts?: Promise<ECharts>}} */ (
  /** @type {unknown} */ (window)
);

/**
 * Finds ECharts on the page, else at the Jupyter server, else at the CDN.
 * @param {ChartData["library"]} library
 * @returns {Promise<ECharts>}
 */
async function loadECharts({ served, cdn, integrity }) {
  if (chartPage.echarts?.version?.startsWith("5.")) return chartPage.echarts;
  const config = document.getElementById("jupyter-config-data");
  const urls = config ? [JSON.parse(config.textContent ?? "").baseUrl + served, cdn] : [cdn];
  for (const url of urls) {
    // JupyterHub takes a login's cookie only with this header, which is for no other host.
    const token = url === cdn ? undefined : document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1];
    const response = await fetch(url, { integrity, headers: token ? { "X-XSRFToken": token } : {} }).catch(() => null);
    if (!response?.ok) continue;
    // Run as a CommonJS module, so that no AMD loader on the page takes it.
    const exports = /** @type {ECharts} */ ({});
    new Function("exports", "module", await response.text())(exports, {});
    return exports;
  }
  chartPage.slicelabECharts = undefined;
  throw new Error("ECharts could not be loaded");
}

/** @param {Option} option */
function chartLayout({ series, dataZoom, xAxis, yAxis }) {
  if (xAxis.length + yAxis.length > 2) return chartAsGiven;
  if (dataZoom && series.every((s) => s.data.every((item) => [2, 4].includes(item.value?.length)))) return chartOfLines;
  return yAxis[0].type === "category" && series.every((s) => s.type === "bar" && s.stack === series[0].stack)
    ? chartOfBars
    : chartAsGiven;
}

/**
 * Lays settings over one another, at every depth.
 * @param {...Record<string, any>} layers
 */
function chartMerged(...layers) {
  /** @type {Record<string, any>} */
  const merged = {};
  for (const [key, value] of layers.flatMap(Object.entries)) {
    merged[key] = value?.constructor === Object ? chartMerged(merged[key] ?? {}, value) : value;
  }
  return merged;
}

/**
 * The whole option for a drawing. Its text takes the page's colour, in any theme and on paper.
 * @param {Option} option
 * @param {Drawing} drawing
 * @param {number} width
 */
function chartOption(option, { tip, series, settings }, width) {
  const text = { color: "currentColor" };
  const axis = {
    axisLabel: text,
    nameTextStyle: text,
    axisLine: { lineStyle: { color: "#8a929b" } },
    splitLine: { lineStyle: { color: "#8884" } },
  };
  const tipStyle = `font-size:12px;line-height:1.3;color:#1f2328;white-space:pre-wrap;overflow-wrap:anywhere;width:max-content;max-width:${Math.min(width - 30, 460)}px`;
  const formatter = (/** @type {Hovered | Hovered[]} */ items) => element("div", tipStyle, ...tip([items].flat()));
  const look = {
    textStyle: { fontFamily: "sans-serif" },
    title: { padding: [8, 2], textStyle: text },
    xAxis: axis,
    yAxis: chartMerged(axis, { nameTextStyle: { align: "left" } }),
  };
  const merged = chartMerged(look, option, settings, {
    series,
    legend: { show: false },
    tooltip: { confine: true, formatter },
  });
  for (const name of /** @type {const} */ (["xAxis", "yAxis"])) {
    merged[name] = option[name].map((given) => chartMerged(look[name], given, settings[name] ?? {}));
  }
  if (option.visualMap)
    merged.visualMap = option.visualMap.map((given) => chartMerged({ textStyle: text, hoverLink: false }, given));
  if (option.title?.text) merged.grid.top += 34;
  return merged;
}

/**
 * @param {View} view
 * @param {() => void} draw
 */
function chartControls(view, draw) {
  const other = () => (view.log ? "Linear axes" : "Log axes");
  const reset = () => {
    view.zoom = [0, 100];
    draw();
  };
  const scale = button(other(), () => {
    view.log = !view.log;
    scale.textContent = other();
    reset();
    scale.dispatchEvent(
      new CustomEvent("slicelab-choice", { bubbles: true, detail: { axes: view.log ? "log" : "linear" } }),
    );
  });
  const hint = matchMedia("(pointer: coarse)").matches
    ? "Drag the slider's ends to zoom. Tap for details."
    : "Drag the slider's ends, or Ctrl-scroll, to zoom. Hover for details.";
  return screenOnly(
    element(
      "div",
      "font-size:12px;display:flex;flex-wrap:wrap;gap:4px 6px;align-items:center",
      scale,
      button("Reset zoom", reset),
      hint,
    ),
  );
}

activate(".slicelab-chart > .slicelab-format-3", async (root, /** @type {ChartData} */ { alt, option, library }) => {
  const echarts = await (chartPage.slicelabECharts ??= loadECharts(library));
  const layout = chartLayout(option);
  const still = /** @type {HTMLElement} */ (root.querySelector(".slicelab-still"));
  const area = Object.assign(element("div", ""), { className: "slicelab-area", role: "img", ariaLabel: alt });
  const live = element("div", "display:none", area);
  /** @type {View} */
  const view = { width: 0, log: option.xAxis[0].type === "log", zoom: [0, 100], hidden: new Set() };
  /** @type {import("echarts").ECharts | undefined} */
  let chart;

  /** @param {number} height */
  const create = (height) => {
    const created = echarts.init(area, null, { renderer: "svg", width: view.width, height });
    // A touch stays with the element that it began on, so that must be a cover which is never redrawn.
    area.querySelector("svg")?.after(element("div", "position:absolute;inset:0"));
    created.on("datazoom", (/** @type {any} */ event) => {
      const { start, end } = event.batch?.[0] ?? event;
      view.zoom = [start, end];
      if (layout === chartOfLines) draw(false);
    });
    return created;
  };

  const draw = (afresh = true) => {
    const drawing = layout(option, view);
    const { width } = view,
      height = Math.ceil(drawing.height);
    chart ??= create(height);
    area.style.cssText += `;height:${height}px;--width:${width}px;--shape:${width}/${height - (drawing.controls ?? 0)}`;
    if (chart.getWidth() !== width || chart.getHeight() !== height) chart.resize({ width, height });
    chart.setOption(chartOption(option, drawing, width), afresh);
    area.querySelector("svg")?.setAttribute("viewBox", `0 0 ${width} ${height}`);
  };

  // The wheel scrolls the page. With Ctrl, which a pinch on a touchpad also sends, it zooms.
  for (const type of ["wheel", "mousewheel"]) {
    area.addEventListener(type, (event) => /** @type {WheelEvent} */ (event).ctrlKey || event.stopPropagation(), {
      capture: true,
      passive: true,
    });
  }
  if (layout === chartOfBars) {
    area.addEventListener("click", ({ clientY }) => {
      const row = chart?.convertFromPixel({ yAxisIndex: 0 }, clientY - area.getBoundingClientRect().top);
      openFoldOfBar(root, option.yAxis[0].data?.[Number(row)]);
    });
  }
  if (option.legend.show) live.prepend(chartLegend(option.series, view.hidden, draw));
  if (layout === chartOfLines) live.append(chartControls(view, draw));

  // A chart is drawn only while it has a width: not in a closed fold, nor once its output has left the page.
  const ruler = element("div", "");
  root.append(ruler, live);
  const fit = () => {
    if (ruler.clientWidth === view.width) return;
    view.width = ruler.clientWidth;
    if (!view.width) return void (chart = void chart?.dispose());
    draw();
    still.style.display = "none";
    live.style.display = "";
  };
  new ResizeObserver(fit).observe(ruler);
  if (root.closest(".slicelab-changed")) fit(); // a reader is waiting, and the observer tells only at the next frame
});
