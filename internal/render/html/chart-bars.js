/** Bar charts and heat maps. */

/**
 * Names stand beside their bars where there is room, else above them.
 * @type {Layout}
 */
function chartOfBars({ series: all, xAxis: [x], yAxis: [y] }, { width, hidden }) {
  const thickness = 16, lineHeight = 14;
  const series = all.filter((s) => !hidden.has(s));
  const names = (y.data ?? []).map(String);
  const totals = names.map((_, i) => series.reduce((sum, s) => sum + Number(s.data[i]?.value ?? 0), 0));
  const widest = Math.max(...names.map(textWidth));
  const above = widest > width * 0.45;
  const wrapped = names.map((name) => wrapText(name, width - 16));
  const nameHeight = above ? lineHeight * Math.max(...wrapped.map((lines) => lines.length)) : 0;
  const unit = axisUnit(x);
  const longest = typeof x.max === "number" ? x.max : Math.max(...totals, 1);
  const grid = { left: above ? 8 : widest + 12, right: textWidth(chartNumber(longest) + unit) + 12, top: nameHeight / 2 + (y.name ? 28 : 4), bottom: 46 };
  const ticks = axisTicks(axisLinear, [0, longest], { pixels: width - grid.left - grid.right, room: axisRoomAcross, whole: true, unit });
  const label = { show: true, position: "right", color: "currentColor", formatter: (/** @type {Hovered} */ { dataIndex }) => chartNumber(totals[dataIndex]) + unit };
  const overBar = { inside: true, align: "left", verticalAlign: "bottom", margin: 0, padding: [0, 0, thickness / 2 + 1, 2] };
  return {
    height: grid.top + names.length * (nameHeight + thickness + 10) + grid.bottom,
    tip: ([{ dataIndex, data }]) => [
      chartTipRow("#8a929b", data.name?.includes(names[dataIndex]) ? "" : names[dataIndex], data.name, `${x.name || "value"} ${chartNumber(totals[dataIndex])}${unit}`),
      ...series.filter((s) => s.name).map((s) => chartTipRow(s.itemStyle?.color ?? "", "", `${s.name}: ${chartNumber(Number(s.data[dataIndex].value))}${unit}`)),
    ],
    series: series.map((s, i) => ({ ...s, barWidth: thickness, ...(i === series.length - 1 && { label }) })),
    settings: {
      grid,
      tooltip: { trigger: "axis", axisPointer: { type: "shadow", axis: "y" } },
      xAxis: { ...ticks.settings, min: 0, max: longest },
      yAxis: {
        z: 3, axisTick: { show: false }, nameLocation: "start",
        axisLabel: { interval: 0, lineHeight, formatter: (/** @type {string} */ _, /** @type {number} */ i) => wrapped[i].join("\n"), ...(above && overBar) },
      },
    },
  };
}

/**
 * Opens the fold of the same output that is named after a bar, if there is one.
 * @param {Element} chart
 * @param {string | number | undefined} name
 */
function openFoldOfBar(chart, name) {
  const summaries = [...(chart.closest(".slicelab")?.querySelectorAll("summary") ?? [])];
  const summary = summaries.find((s) => s.textContent?.startsWith(`${name}: `));
  summary?.parentElement?.setAttribute("open", "");
  summary?.scrollIntoView({ block: "start" });
}

/**
 * A heat map, or whatever a user has made of a chart.
 * @type {Layout}
 */
function chartAsGiven({ series, visualMap, dataZoom }, { hidden }) {
  return {
    height: 380,
    tip: (items) => items.map(({ color, seriesName, seriesIndex, data, value }) =>
      chartTipRow(color, series[seriesIndex].name ? seriesName : "", data.name || "value " + [value].flat().at(-1))),
    series: series.filter((s) => !hidden.has(s)),
    settings: {
      grid: { top: 32, left: 12, right: visualMap ? 60 : 36, bottom: dataZoom ? 62 : 26, containLabel: true },
      xAxis: { axisTick: { alignWithLabel: true } },
      yAxis: { axisTick: { alignWithLabel: true } },
    },
  };
}
