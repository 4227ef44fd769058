/**
 * @typedef {{line: number, caption: string, notes: ?string[], alerts: ?string[], svg: string, alt: string, printed: string}} Frame
 */
activate(".slicelab-stepper", (root, /** @type {Frame[]} */ frames) => {
  const source = /** @type {HTMLElement} */ (root.querySelector(".slicelab-source"));
  const lines = /** @type {HTMLElement[]} */ ([...source.children]);
  const caption = element("b", "");
  const notes = element("div", "min-height:3em");
  const picture = element("img", "max-width:none;margin:0");
  const printed = element("pre", "margin:0;padding:4px 8px;font-size:12px;min-height:1.4em;max-height:140px;overflow:auto;background:#8882");
  const slider = Object.assign(element("input", "flex:0 1 240px"), { type: "range", min: "0", max: String(frames.length - 1), ariaLabel: "Step" });
  caption.ariaLive = "polite";

  /** @param {number} step */
  const show = (step) => {
    slider.value = String(step); // which keeps it in range
    const at = slider.valueAsNumber;
    const frame = frames[at];
    caption.textContent = `Step ${at + 1} of ${frames.length}: ${frame.caption}`;
    lines.forEach((line, i) => {
      line.style.cssText = i + 1 === frame.line ? "background:#2b8ccc44;box-shadow:inset 4px 0 #2b8ccc;font-weight:bold" : "";
    });
    source.scrollTop = (lines[frame.line - 1]?.offsetTop ?? 0) - source.clientHeight / 2;
    notes.replaceChildren(
      ...(frame.alerts ?? []).map((text) => element("div", "padding:2px 8px;margin:3px 0;border-left:4px solid #d55e00;background:#d55e0022", text)),
      ...(frame.notes ?? []).map((text) => element("div", "margin:3px 0", text)));
    Object.assign(picture, { src: "data:image/svg+xml," + encodeURIComponent(frame.svg), alt: frame.alt });
    printed.textContent = frames.slice(0, at + 1).map((f) => f.printed).join("");
    printed.scrollTop = printed.scrollHeight;
  };
  /** @param {number} steps */
  const move = (steps) => show(slider.valueAsNumber + steps);

  const controls = element("div", "display:flex;flex-wrap:wrap;gap:6px;align-items:center;margin:6px 0",
    button("◂ Back", () => move(-1)), button("Next ▸", () => move(1)), slider);
  const alerts = frames.flatMap((f, i) => (f.alerts ? [i] : []));
  if (alerts.length) controls.append(button("Next alert", () => show(alerts.find((i) => i > slider.valueAsNumber) ?? alerts[0])));
  controls.append(caption);
  slider.oninput = () => move(0);
  root.tabIndex = 0;
  root.style.cssText = "padding:0 6px 4px;outline-color:#2b8ccc";
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  root.onkeydown = (event) => {
    const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -frames.length, End: frames.length }[event.key];
    if (!steps) return;
    event.preventDefault();
    event.stopPropagation();
    move(steps);
  };
  source.style.position = "relative";
  root.querySelector(".slicelab-stills")?.remove();
  root.append(controls, element("div", "display:flex;flex-wrap:wrap;gap:12px;align-items:flex-start",
    element("div", "flex:0 1 auto;min-width:240px;max-width:44%", source, element("div", "font-size:12px;margin-top:6px", "Output so far"), printed),
    element("div", "flex:1 1 360px;min-width:0", element("div", "overflow-x:auto", picture), notes)));
  show(0);
});
