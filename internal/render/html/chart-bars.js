/** Bar charts and heat maps. */

/**
 * Names stand beside their bars where there is room, else above them.
 * @type {Layout}
 */
function chartOfBars({ series: all, xAxis: [x], yAxis: [y] }, { width, hidden }) {
  const thickness = 16,
    lineHeight = 14;
  const series = all.filter((s) => !hidden.has(s));
  /** @type {(s: Series, row: number) => number[]} its length, its row and any range; empty if it has no part there */
  const valueOf = (s, row) => [s.data[row]?.value ?? []].flat();
  const rows = (y.data ?? []).map((_, row) => row).filter((row) => series.some((s) => valueOf(s, row).length));
  const names = rows.map((row) => String(y.data?.[row]));
  const totals = rows.map((row) => series.reduce((sum, s) => sum + Number(valueOf(s, row)[0] ?? 0), 0));
  const ranges = rows.map((row) => series.flatMap((s) => valueOf(s, row).slice(2)));
  const widest = Math.max(...names.map(textWidth));
  const above = widest > width * 0.45;
  const wrapped = names.map((name) => wrapText(name, width - 16));
  const nameHeight = above ? lineHeight * Math.max(...wrapped.map((lines) => lines.length)) : 0;
  const unit = axisUnit(x);
  const [least, most] = axisExtent([0, ...totals, ...ranges.flat()]);
  const longest = typeof x.max === "number" ? x.max : most > least ? most : 1;
  const values = totals.map((total) => chartNumber(total, unit));
  const grid = {
    left: above ? 8 + (least && 24) : widest + 12,
    right: Math.max(20, ...values.map(textWidth)) + 12,
    top: nameHeight / 2 + (y.name ? 28 : 4),
    bottom: 46,
  };
  const pixels = width - grid.left - grid.right;
  const ticks = axisTicks(axisLinear, [least, longest], { pixels, room: axisRoomAcross, whole: !!x.minInterval, unit });
  // A series of its own draws the whiskers and the values. At a whisker's end, a value would be misread.
  const notes = {
    type: "scatter",
    symbolSize: 0,
    itemStyle: { opacity: 1 },
    silent: true,
    tooltip: { show: false },
    data: totals.map((total, i) => [ranges[i].length ? longest : Math.min(Math.max(total, 0), longest), i]),
    label: {
      show: true,
      position: "right",
      color: "currentColor",
      formatter: (/** @type {Hovered} */ { dataIndex }) => values[dataIndex],
    },
    markLine: {
      data: ranges.flatMap((range, i) => (range.length ? [range.map((end) => ({ coord: [end, i] }))] : [])),
      symbol: "none",
      silent: true,
      lineStyle: { color: "currentColor", type: "solid", width: 1.5 },
    },
  };
  const overBar = {
    inside: true,
    align: "left",
    verticalAlign: "bottom",
    margin: 0,
    padding: [0, 0, thickness / 2 + 1, 2],
  };
  return {
    height: grid.top + names.length * (nameHeight + thickness + 10) + grid.bottom,
    tip: ([{ dataIndex }]) => {
      const row = rows[dataIndex],
        parts = series.filter((s) => valueOf(s, row).length),
        detail = parts[0].data[row].name;
      const title = detail?.includes(names[dataIndex]) ? "" : names[dataIndex];
      return [
        chartTipRow("#8a929b", title, detail, `${x.name || "value"} ${values[dataIndex]}`),
        ...parts
          .filter((s) => s.name && parts.length > 1)
          .map((s) =>
            chartTipRow(s.itemStyle?.color ?? "", "", `${s.name}: ${chartNumber(Number(valueOf(s, row)[0]), unit)}`),
          ),
      ];
    },
    series: [
      ...series.map((s) => ({
        ...s,
        barWidth: thickness,
        data: rows.map((row) => ({ ...s.data[row], value: valueOf(s, row)[0] ?? null })),
      })),
      notes,
    ],
    settings: {
      grid,
      tooltip: { trigger: "axis", axisPointer: { type: "shadow", axis: "y" } },
      xAxis: { ...ticks.settings, min: least, max: longest },
      yAxis: {
        data: names,
        z: 3,
        axisLine: { onZero: true },
        axisTick: { show: false },
        nameLocation: "start",
        axisLabel: {
          interval: 0,
          lineHeight,
          formatter: (/** @type {string} */ _, /** @type {number} */ i) => wrapped[i].join("\n"),
          ...(above && overBar),
        },
      },
    },
  };
}

/**
 * Opens the fold of the same output that is named after a bar, and those around it.
 * @param {Element} chart
 * @param {string | number | undefined} name
 */
function openFoldOfBar(chart, name) {
  const summaries = [...(chart.closest(".slicelab")?.querySelectorAll("summary") ?? [])];
  const summary = summaries.find((s) => s.textContent?.startsWith(`${name}: `));
  for (let fold = summary?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  summary?.scrollIntoView({ block: "start" });
}

/**
 * A heat map, or whatever a user has made of a chart.
 * @type {Layout}
 */
function chartAsGiven({ series, visualMap, dataZoom }, { hidden }) {
  return {
    height: 380,
    tip: (items) =>
      items.map(({ color, seriesName, seriesIndex, data, value }) =>
        chartTipRow(color, series[seriesIndex].name ? seriesName : "", data.name || "value " + [value].flat().at(-1)),
      ),
    series: series.filter((s) => !hidden.has(s)).map((s) => ({ progressive: 0, ...s })),
    settings: {
      grid: {
        top: 32,
        left: 12,
        right: visualMap ? Math.max(30, ...(visualMap[0].text ?? []).map(textWidth)) + 24 : 36,
        bottom: dataZoom ? 62 : 26,
        containLabel: true,
      },
      xAxis: { axisTick: { alignWithLabel: true } },
      yAxis: { axisTick: { alignWithLabel: true } },
    },
  };
}
