/** Charts of series against x, which zoom and have log axes. */

/**
 * Adds points at whole x, since what is straight on linear axes is a curve on log axes.
 * @param {number[][]} line
 */
function chartBent(line) {
  /** @type {(a: number, b: number) => boolean} */
  const far = (a, b) => Math.max(a, b) > 1.4 * Math.min(a, b);
  /** @type {(from: number[], to: number[]) => number[][]} */
  const reach = ([x0, y0], [x1, y1]) => {
    const x = Math.floor((x0 + x1) / 2);
    if (x <= x0 || x >= x1 || !(far(x0, x1) || far(y0, y1))) return [[x1, y1]];
    const middle = [x, y0 + ((y1 - y0) * (x - x0)) / (x1 - x0)];
    return [...reach([x0, y0], middle), ...reach(middle, [x1, y1])];
  };
  return line.flatMap((point, i) => (i ? reach(line[i - 1], point) : [point]));
}

/**
 * The heights that a line passes through from x = from to x = to.
 * @param {Series} series
 * @param {number[][]} line
 * @param {number[]} window
 */
function chartHeights({ step, lineStyle }, line, [from, to]) {
  return line.flatMap(([x, y], i) => {
    const [nextX, nextY] = (lineStyle?.opacity !== 0 && line[i + 1]) || [x, y];
    if (x > to || nextX < from) return [];
    const slope = step || nextX === x ? 0 : (nextY - y) / (nextX - x);
    return [Math.max(x, from), Math.min(nextX, to)].map((at) => y + slope * (at - x));
  });
}

/**
 * The places between which an axis runs, unless its user has set them.
 * @param {Scale} scale
 * @param {number[]} places
 * @param {Axis} axis
 * @param {number} margin a share of the whole
 */
function chartSpan(scale, places, { min, max }, margin) {
  const [low, high] = places.length ? axisExtent(places) : [scale.place(1), scale.place(1)];
  const room = high > low ? (high - low) * margin : scale.log ? 0.3 : Math.abs(high) || 1;
  const bottom = scale.log || low < 0 ? low - room : Math.max(low - room, 0);
  return [
    typeof min === "number" ? scale.place(min) : bottom,
    typeof max === "number" ? scale.place(max) : high + room,
  ];
}

/**
 * Dashed lines where log axes leave their scale for the floor.
 * @param {Scale[]} scales
 */
function chartBreaks(scales) {
  const data = scales.flatMap((scale, i) =>
    scale.log ? [{ [i ? "yAxis" : "xAxis"]: (scale.place(0) + scale.place(scale.least)) / 2 }] : [],
  );
  return {
    type: "line",
    data: [],
    markLine: {
      data,
      silent: true,
      precision: 9,
      symbol: "none",
      label: { show: false },
      lineStyle: { color: "#8a929b" },
    },
  };
}

/**
 * The lower and the upper edge of the band around a series, if it has one.
 * @param {Series} series
 * @returns {number[][][]}
 */
function chartEdges({ data }) {
  if (data.every(({ value }) => value.length === 2)) return [];
  return [2, 3].map((end) => data.map(({ value }) => [value[0], value[end] ?? value[1]]));
}

/**
 * The series that shades between two edges, if there are any.
 * @param {Series} series
 * @param {number[][][]} edges
 */
function chartBand({ itemStyle }, [lows, highs]) {
  if (!lows) return [];
  const outline = [...lows, ...[...highs].reverse()],
    color = itemStyle?.color;
  const style = { fill: color, opacity: 0.22, ...(lows.length === 1 && { stroke: color, lineWidth: 10 }) };
  /** @type {(params: unknown, api: {coord: (point: number[]) => number[]}) => object} */
  const renderItem = (_, api) => ({
    type: "polygon",
    shape: { points: outline.map((point) => api.coord(point)) },
    style,
  });
  return [{ type: "custom", data: [lows[0]], renderItem, clip: true, silent: true, z: 1, tooltip: { show: false } }];
}

/** @type {Layout} */
function chartOfLines({ series: all, xAxis: [x], yAxis: [y] }, { width, log, zoom, hidden }) {
  const series = all.filter((s) => !hidden.has(s));
  const marks = (y.data ?? []).map(Number);
  /** @param {Series} s */
  const bends = (s) => log && !s.step && s.lineStyle?.opacity !== 0 && s.showSymbol === undefined;
  /** @param {Series} s */
  const lineOf = (s) => (bends(s) ? chartBent : Array.from)(s.data.map((item) => item.value));
  const everyLine = new Map(all.map((s) => [s, /** @type {number[][]} */ (lineOf(s))]));
  const points = [...everyLine.values(), ...all.flatMap(chartEdges)].flat();
  const scales = [0, 1].map((i) => (log ? axisLog([...points.map((p) => p[i]), ...(i ? marks : [])]) : axisLinear));
  /** @param {number[]} point */
  const placed = (point) => scales.map((scale, i) => scale.place(point[i]));
  const lines = series.map((s) => (everyLine.get(s) ?? []).map(placed));
  const edges = series.map((s) => chartEdges(s).map((edge) => edge.map(placed)));

  const [left, right] = chartSpan(
    scales[0],
    points.map((p) => placed(p)[0]),
    x,
    0,
  );
  const across = zoom.map((percent) => left + ((right - left) * percent) / 100);
  const whole = zoom[1] - zoom[0] === 100;
  const heights = [
    ...series.flatMap((s, i) => [lines[i], ...edges[i]].flatMap((line) => chartHeights(s, line, across))),
    ...(whole ? marks.map(scales[1].place) : []),
  ];
  const up = chartSpan(scales[1], heights, whole ? y : {}, 0.04);
  const plotHeight = Math.min(290, Math.max(width * 0.6, 200));
  const yTicks = axisTicks(scales[1], up, {
    pixels: plotHeight,
    room: () => 22,
    whole: !!y.minInterval,
    marks,
    unit: axisUnit(y),
  });
  const grid = { left: Math.max(yTicks.widest + 14, 26), right: 36, top: 28, bottom: 80 };
  const xTicks = axisTicks(scales[0], across, {
    pixels: width - grid.left - grid.right,
    room: axisRoomAcross,
    whole: !!x.minInterval,
    unit: axisUnit(x),
  });

  // A series is drawn twice: the line, and over it the points that tooltips tell of.
  const drawn = series.map((s, i) => ({
    ...s,
    data: lines[i],
    symbol: "none",
    tooltip: { show: false },
    ...(s.showSymbol === false && { lineStyle: { ...s.lineStyle, width: 1.3 } }),
  }));
  const told = series.filter((s) => s.symbol !== "none");
  const dots = told.map((s) => ({
    ...s,
    lineStyle: { opacity: 0 },
    areaStyle: undefined,
    data: s.data.map((item) => ({ ...item, value: placed(item.value), plotted: item.value })),
  }));
  const zoomed = {
    start: zoom[0],
    end: zoom[1],
    filterMode: "none",
    minValueSpan: log || !x.minInterval ? (right - left) / 1000 : Math.min(2, right - left),
  };
  return {
    height: grid.top + plotHeight + grid.bottom,
    controls: 36,
    tip: (items) => {
      return items.map(({ color, seriesIndex, data }) => {
        const { plotted } = /** @type {{plotted: number[]}} */ (data);
        const place = [x, y].map((axis, i) => `${axis.name || "xy"[i]} ${chartNumber(plotted[i], axisUnit(axis))}`);
        return chartTipRow(color, told[seriesIndex - drawn.length]?.name ?? "", place.join(" · "), data.name);
      });
    },
    series: [
      ...drawn,
      ...dots,
      ...series.flatMap((s, i) => chartBand(s, edges[i])),
      ...(log ? [chartBreaks(scales)] : []),
    ],
    settings: {
      grid,
      xAxis: { ...xTicks.settings, min: left, max: right },
      yAxis: { ...yTicks.settings, min: up[0], max: up[1], nameTextStyle: { padding: [0, 0, 0, 2 - grid.left] } },
      dataZoom: [
        { ...zoomed, type: "inside", preventDefaultMouseMove: false },
        {
          ...zoomed,
          type: "slider",
          height: 24,
          bottom: 6,
          handleIcon: "roundRect",
          handleSize: "100%",
          showDetail: false,
          showDataShadow: false,
          brushSelect: false,
        },
      ],
    },
  };
}
