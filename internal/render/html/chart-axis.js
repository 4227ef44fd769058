/**
 * ECharts' log axis has no zero, and loses its ticks when zoomed. So every axis
 * of numbers is linear to ECharts, and the places and ticks on it come from here.
 * @typedef {{log: boolean, least: number, place: (value: number) => number, value: (place: number) => number}} Scale
 */

/** @type {Scale} */
const axisLinear = { log: false, least: -Infinity, place: (value) => value, value: (place) => place };

/** @param {number[]} values */
const axisExtent = (values) =>
  values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);

/**
 * A log scale with a floor for zero, a little below its least value. With a negative value, it stays linear.
 * @param {number[]} values
 * @returns {Scale}
 */
function axisLog(values) {
  if (values.some((v) => v < 0)) return axisLinear;
  const positive = values.filter((v) => v > 0);
  const [least, most] = positive.length ? axisExtent(positive) : [1, 1];
  const floor = Math.log10(least) - Math.max(Math.log10(most / least) / 10, 0.1);
  return {
    log: true,
    least,
    place: (v) => (v > 0 ? Math.log10(v) : floor),
    value: (place) => (place > floor + 1e-9 ? 10 ** place : 0),
  };
}

/**
 * Round values from low to high; fewer for each step of sparseness.
 * @param {number} low
 * @param {number} high
 * @param {number} sparseness
 * @param {{log: boolean, whole: boolean}} kind
 */
function axisRound(low, high, sparseness, { log, whole }) {
  /** @type {(step: number, from: number, to: number) => number[]} */
  const multiples = (step, from, to) => {
    const first = Math.ceil(from / step - 1e-9);
    return Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, i) =>
      Number(((first + i) * step).toPrecision(15)),
    );
  };
  if (!(high > low)) return [];
  if (log && high >= 8 * low) {
    if (sparseness)
      return multiples(sparseness, Math.log10(low), Math.log10(high)).map((power) => Number(`1e${power}`));
    const decades = multiples(1, Math.log10(low) - 1, Math.log10(high));
    return decades
      .flatMap((power) => [1, 2, 5].map((n) => Number(`${n}e${power}`)))
      .filter((v) => v >= low && v <= high * (1 + 1e-9));
  }
  const power = Math.max(Math.floor(Math.log10((high - low) / 10)), whole && high - low >= 1 ? 0 : -300);
  return multiples([1, whole ? 2 : 2.5, 5][sparseness % 3] * 10 ** (power + Math.floor(sparseness / 3)), low, high);
}

/** @param {Axis} axis */
const axisUnit = ({ axisLabel }) => axisLabel?.formatter?.match(/^{value}(.*)/)?.[1] ?? "";

/**
 * Writes all values of an axis in one style: with commas, or with exponents if one is long.
 * @param {number[]} values
 * @param {string} unit
 * @returns {(value: number) => string}
 */
function axisStyle(values, unit) {
  const isLong = unit !== " ns" && values.some((v) => Math.abs(v) >= 1e9);
  return (value) => (value && isLong ? value.toExponential().replace("+", "") + unit : chartNumber(value, unit, 14));
}

/**
 * The settings for the part of an axis between two places: as many round ticks as have room, and the marks.
 * @param {Scale} scale
 * @param {number[]} places
 * @param {{pixels: number, room: (label: string) => number, whole: boolean, marks?: number[], unit?: string}} wanted
 */
function axisTicks(scale, [from, to], { pixels, room, whole, marks = [], unit = "" }) {
  /** @type {(a: number, b: number, label: (value: number) => string) => boolean} */
  const touch = (a, b, label) =>
    (Math.abs(scale.place(a) - scale.place(b)) / (to - from)) * pixels < (room(label(a)) + room(label(b))) / 2;
  /** @type {(values: number[]) => boolean} */
  const crowded = (values) =>
    values.length > 10 || values.slice(1).some((v, i) => touch(values[i], v, axisStyle(values, unit)));
  let round,
    sparseness = 0;
  do
    round = axisRound(Math.max(scale.value(from), scale.least), scale.value(to), sparseness++, {
      log: scale.log,
      whole,
    });
  while (crowded(round));
  const fixed = [...(scale.log ? [0] : []), ...marks].filter((v) => scale.place(v) >= from && scale.place(v) <= to);
  const label = axisStyle([...fixed, ...round], unit);
  const values = [...fixed, ...round.filter((v) => !fixed.some((mark) => touch(v, mark, label)))];
  const labels = new Map(values.map((v) => [Math.min(Math.max(scale.place(v), from), to), label(v)]));
  const customValues = [...labels.keys()].sort((a, b) => a - b);
  return {
    widest: Math.max(0, ...[...labels.values()].map(textWidth)),
    settings: {
      type: "value",
      minInterval: 0,
      axisLine: { onZero: false },
      axisTick: { customValues },
      axisLabel: {
        customValues,
        hideOverlap: false,
        showMinLabel: true,
        showMaxLabel: true,
        formatter: (/** @type {number} */ place) => labels.get(place) ?? "",
      },
    },
  };
}

/** @param {string} label */
const axisRoomAcross = (label) => textWidth(label) + 14;
