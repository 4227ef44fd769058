/**
 * @typedef {number[]} Corners left, top, right and bottom
 * @typedef {{line: number, mend: number, lane: string, named: ?{text: string, top: number, left: number}, caption: string, notes: ?string[], alerts: ?string[], printed: string,
 *   svg: string, alt: string, width: number, height: number, full: ?string[], focus: Corners[]}} Frame
 */

/** How far a picture shrinks to fit its pane, and how far to fit what a step is about. */
const stepperLegible = 0.8, stepperSmallest = 0.6;

/** @param {Frame} frame */
function stepperSVG({ svg, alt }) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  return Object.assign(document.adoptNode(picture), { role: "img", ariaLabel: alt });
}

/** @param {Frame} frame */
function stepperSentences({ alerts, notes }) {
  return [
    ...(alerts ?? []).map((text) => element("div", "padding:2px 8px;margin:3px 0;border-left:4px solid #d55e00;background:#d55e0022", text)),
    ...(notes ?? []).map((text) => element("div", "margin:3px 0", text)),
  ];
}

/**
 * Draws a frame in a pane, sized and scrolled so that its focus shows.
 * @param {HTMLElement} pane
 * @param {Frame} frame
 * @param {number} widest of all frames, so that the scale seldom changes between steps
 */
function stepperPicture(pane, frame, widest) {
  const picture = stepperSVG(frame);
  /** @param {number} scale */
  const resize = (scale) => (picture.style.cssText = `display:block;max-width:none;width:${frame.width * scale}px;height:${frame.height * scale}px`);
  let scale = Math.min(Math.max((pane.offsetWidth - 16) / widest, stepperLegible), 1);
  resize(scale);
  pane.replaceChildren(picture);
  const { named } = frame, [cell] = frame.focus;
  // A named row counts where it passes under the cell: its name stays in view by itself.
  const boxes = named ? [...frame.focus, [cell?.[0] ?? 0, named.top, cell?.[2] ?? 200, named.top + 20]] : frame.focus;
  if (!boxes.length) return;

  const all = [Math.min, Math.min, Math.max, Math.max].map((most, side) => most(...boxes.map((box) => box[side])));
  const fit = Math.min(pane.clientWidth / (all[2] - all[0] + 8), pane.clientHeight / (all[3] - all[1] + 8));
  if (fit >= stepperSmallest) resize((scale = Math.min(scale, fit)));
  const [left, top, right, bottom] = (fit >= stepperSmallest ? all : boxes[boxes.length - 1]).map((at) => at * scale);
  pane.scrollLeft = stepperReveal(0, pane.clientWidth, left, right, 70);
  pane.scrollTop = stepperReveal(pane.scrollTop, pane.clientHeight, top, bottom, 180); // what refers to a cell is drawn below it
  if (named) pane.append(stepperNamed(named, scale, frame.width));
}

/**
 * Outlines the row that an alert names, and repeats its name where that has scrolled away.
 * @param {NonNullable<Frame["named"]>} named
 * @param {number} scale
 * @param {number} width
 */
function stepperNamed({ text, top, left }, scale, width) {
  const name = element("b", `position:sticky;left:2px;display:inline-block;vertical-align:top;padding:0 ${left * scale - 4}px;font:bold ${12 * scale}px/${22 * scale}px monospace;color:#1f2328;background:#fff`, text);
  const box = `position:absolute;box-sizing:border-box;left:0;top:${(top - 3) * scale}px;width:${width * scale}px;height:${26 * scale}px`;
  return Object.assign(element("div", `${box};border:2px solid #d55e00;pointer-events:none`, name), { className: "slicelab-named", ariaHidden: "true" });
}

/**
 * The scroll position nearest to at that shows a span, with what is around it.
 * @param {number} at
 * @param {number} room
 * @param {number} from
 * @param {number} to
 * @param {number} beyond how much to show after the span, if there is room
 */
function stepperReveal(at, room, from, to, beyond) {
  const before = Math.min(Math.max((room - (to - from)) / 2, 0), 50);
  return Math.min(Math.max(at, to + beyond - room), from - before);
}

/**
 * Completes the stills for printing: with every alert, or every step of a short run.
 * @param {Element} stills
 * @param {Frame[]} frames
 * @param {Element[]} lines
 */
function stepperStrip(stills, frames, lines) {
  const drawn = new Map([...stills.children].map((step) => [Number(step.getAttribute("data-step")), step]));
  stills.replaceChildren(...frames.flatMap((frame, i) => {
    if (drawn.has(i) || (frames.length > 12 && !frame.alerts)) return drawn.get(i) ?? [];
    const code = element("code", "", lines[frame.line - 1]?.textContent?.replace(/^ *\d+ */, "") ?? "");
    const picture = stepperSVG(frame);
    picture.style.cssText = "max-width:100%;height:auto";
    const heading = element("div", "margin:10px 0 4px", element("b", "", `Step ${i + 1}: ${frame.caption}`), " ", code);
    return Object.assign(element("div", "", heading, ...stepperSentences(frame), picture), { className: "slicelab-step" });
  }));
}
