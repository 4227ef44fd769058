/**
 * Keeps the keys that step, and those that press a button, from the page. They
 * are caught at the window, before JupyterLab sees them; all others reach it.
 * @param {HTMLElement} root
 * @param {(steps: number) => void} move
 */
function stepperKeys(root, move) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (!root.contains(target) || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -1e9, End: 1e9 }[event.key];
    if (steps || (event.key === "Enter" && target !== root)) event.stopPropagation();
    if (!steps) return;
    event.preventDefault();
    move(steps);
  };
  root.tabIndex = 0;
  root.addEventListener("focusin", () => addEventListener("keydown", onkeydown, true));
  root.addEventListener("focusout", () => removeEventListener("keydown", onkeydown, true));
}

/**
 * Marks the line that ran and any that is to be fixed, and scrolls to both if they fit, else to the first.
 * @param {HTMLElement} source
 * @param {Frame} frame
 */
function stepperLine(source, { line, mend }) {
  const lines = /** @type {HTMLElement[]} */ ([...source.children]);
  /** @param {string} colour */
  const marked = (colour) => `;background:${colour}44;box-shadow:inset 4px 0 ${colour};font-weight:bold`;
  source.querySelectorAll(".slicelab-role").forEach((role) => role.remove());
  lines.forEach((each, i) => {
    each.ariaCurrent = i + 1 === line ? "step" : null;
    if (each.matches(".slicelab-file")) Object.assign(each.style, { position: "sticky", top: "-4px" });
    else each.style.cssText = "padding-left:7ch;text-indent:-7ch" + (i + 1 === line ? marked("#2b8ccc") : i + 1 === mend ? marked("#d55e00") : "");
  });
  const ran = lines[line - 1], toFix = lines[mend - 1] ?? ran;
  if (!ran) return;
  /** @param {string} text */
  const role = (text) => Object.assign(element("i", "font-weight:normal;white-space:nowrap", text), { className: "slicelab-role" });
  if (toFix !== ran) ran.append(role("◂ harm")), toFix.append(role("◂ fix"));
  let top = Math.min(ran.offsetTop, toFix.offsetTop), height = Math.abs(ran.offsetTop - toFix.offsetTop) + ran.offsetHeight;
  if (height > source.clientHeight - 40) [top, height] = [ran.offsetTop, ran.offsetHeight];
  source.scrollTop = top - Math.max(source.clientHeight - height, 0) / 2;
}

/**
 * Puts the source beside the picture if both are then legible, else above it.
 * @param {HTMLElement} panes
 * @param {HTMLElement} source
 * @param {Frame[]} frames
 */
function stepperArrange(panes, source, frames) {
  const [widest, tallest] = /** @type {const} */ (["width", "height"]).map((side) => Math.max(...frames.map((frame) => frame[side])));
  const widths = [...source.children].map((line) => 7.4 * (line.firstChild?.textContent?.length ?? 0) + 16), text = Math.max(...widths);
  const beside = panes.clientWidth - widest * stepperLegible - 28;
  /** @param {number} room in which the lines wrap */
  const height = (room) => widths.reduce((sum, width) => sum + 17 * Math.ceil(width / Math.max(room, 1)), 8);
  if (source.hidden) {
    panes.style.gridTemplate = `minmax(0,${tallest + 18}px)/minmax(0,1fr)`;
  } else if (beside >= Math.min(text, 300)) {
    const share = Math.min(text, beside, Math.max(panes.clientWidth - widest - 28, panes.clientWidth * 0.4));
    panes.style.gridTemplate = `minmax(0,${Math.max(tallest + 4, Math.min(height(share), 460))}px)/${share}px minmax(0,1fr)`;
  } else {
    panes.style.gridTemplate = `min(${height(panes.clientWidth)}px,max(60px,14vh,100vh - ${tallest + 380}px)) minmax(0,${tallest + 18}px)/minmax(0,1fr)`;
  }
  return widest;
}

/**
 * Brings an element on screen whole, with room to grow, unless it is there already.
 * @param {HTMLElement} box
 */
function stepperInView(box) {
  const top = box.getBoundingClientRect().top;
  box.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (Math.abs(box.getBoundingClientRect().top - top) > 1) box.scrollIntoView({ block: "center", behavior: "instant" });
}

activate(".slicelab-stepper > .slicelab-format-2", (root, /** @type {Frame[]} */ frames) => {
  const listing = /** @type {HTMLElement} */ (root.querySelector(".slicelab-source"));
  const stills = /** @type {HTMLElement} */ (root.querySelector(".slicelab-stills"));
  const source = /** @type {HTMLElement} */ (listing.cloneNode(true));
  const editor = root.closest("[data-shows-source]"); // it is told each step's line, and asks for a line's step
  source.hidden = editor !== null;
  const caption = Object.assign(element("b", "flex:1 1 280px"), { ariaLive: "polite" });
  const notes = Object.assign(element("div", "flex:none;min-height:3em;max-height:38vh;overflow:auto"), { className: "slicelab-notes", ariaLive: "polite" });
  const pane = Object.assign(element("div", "overflow:auto;position:relative"), { className: "slicelab-pane" });
  const panes = element("div", "display:grid;gap:6px 12px;min-height:0", source, pane);
  const full = element("div", "font-family:monospace;white-space:pre-wrap;word-break:break-all");
  const fold = element("details", "", element("summary", "cursor:pointer", "Cut short above, in full"), full);
  const printed = element("pre", "margin:0;padding:4px 8px;font-size:12px;min-height:1.4em;max-height:140px;overflow:auto;background:#8882");
  const slider = Object.assign(element("input", "flex:1 1 60px;min-width:0;max-width:200px"), { type: "range", min: "0", max: String(frames.length - 1), value: "0", ariaLabel: "Step" });

  const draw = () => {
    const at = slider.valueAsNumber, frame = frames[at];
    caption.textContent = `Step ${at + 1} of ${frames.length}: ${frame.caption}`;
    notes.replaceChildren(...stepperSentences(frame));
    full.textContent = frame.full?.join("\n") ?? "";
    fold.hidden = !frame.full;
    printed.textContent = frames.slice(0, at + 1).map((f) => f.printed).join("");
    if (!printed.textContent) printed.append(element("i", "opacity:0.7", "nothing yet"));
    printed.scrollTop = printed.scrollHeight;
    stepperPicture(pane, frame, stepperArrange(panes, source, frames));
    stepperLine(source, frame);
    mark(at);
    editor?.dispatchEvent(new CustomEvent("slicelab-step", { detail: frame.line }));
  };
  /**
   * The page scrolls for a key and for an alert. A control that is pressed again and again stays under the pointer.
   * @param {number} step
   * @param {boolean} [scrolls]
   */
  const show = (step, scrolls) => {
    slider.value = String(step); // which keeps it in range
    draw();
    if (scrolls) stepperInView(together);
  };
  /**
   * @param {number} steps
   * @param {boolean} [scrolls]
   */
  const move = (steps, scrolls) => show(slider.valueAsNumber + steps, scrolls);
  const { lanes, mark } = stepperLanes(frames, show);

  const controls = element("div", "flex:none;display:flex;flex-wrap:wrap;gap:4px 6px;align-items:center;padding:6px 0",
    button("◂ Back", () => move(-1)), button("Next ▸", () => move(1)), slider);
  const alerts = frames.flatMap((f, i) => (f.alerts ? [i] : []));
  if (alerts.length) controls.append(button("Next alert", () => show(alerts.find((i) => i > slider.valueAsNumber) ?? alerts[0], true)));
  controls.append(caption);
  slider.oninput = () => move(0);
  stepperKeys(root, (steps) => move(steps, true));
  root.addEventListener("slicelab-line", (event) => {
    const line = /** @type {CustomEvent<number>} */ (event).detail;
    slider.value = String(frames.map((frame) => frame.line <= line).lastIndexOf(true));
    draw();
  });

  // The height is what JupyterLab's bars leave of the window. The panes give way to the sentences.
  const together = element("div", "display:flex;flex-direction:column;max-height:max(100vh - 170px,300px)", controls, lanes, panes, notes);
  const ruler = element("div", "");
  source.style.cssText += ";position:relative;max-height:none";
  root.style.cssText = "padding:0 6px 4px;outline-color:#2b8ccc";
  root.prepend(screenOnly(element("div", "", ruler, together, element("div", "font-size:12px", fold, "Output so far"), printed)));
  stepperStrip(printOnly(stills), frames, [...printOnly(listing).children]);
  draw();
  new ResizeObserver(() => ruler.clientWidth && draw()).observe(ruler);
});
