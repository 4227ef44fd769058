/**
 * @typedef {{line: number, text: string, alert?: boolean}} Remark
 * @typedef {{name: string, value: string}} Example
 */

/**
 * Makes the box in which a reader writes code. Behind its text it draws the lines'
 * numbers and remarks, and marks the line of the step that the picture shows.
 * @param {string} label
 * @param {Example[]} examples
 */
function editor(label, examples) {
  // A phone zooms in on a field whose text is under 16 px. No page may change the font of just one layer.
  const size = matchMedia("(pointer: coarse)").matches ? "16px/22px" : "13px/19px";
  const text = `font:${size} Menlo,Consolas,'DejaVu Sans Mono',monospace!important;text-size-adjust:none;white-space:pre;tab-size:4;box-sizing:border-box;margin:0`;
  const input = element("textarea", `${text};position:absolute;inset:0;width:100%;height:100%;padding:4px 0 4px 5ch;color:inherit;background:none;border:0;resize:none;overflow:hidden;outline-offset:-2px`);
  Object.assign(input, { spellcheck: false, autocapitalize: "off", autocomplete: "off", wrap: "off", ariaLabel: label });
  const lines = Object.assign(element("div", `${text};padding:4px 0;min-height:65px`), { className: "slicelab-lines", ariaHidden: "true" });
  const frame = element("div", "max-height:max(30vh,140px);overflow:auto;border:1px solid #8a929b;border-radius:3px", element("div", "position:relative;width:max-content;min-width:100%", lines, input));
  const box = element("div", "flex:1 0 100%;min-width:0", frame);
  const choices = examples.map(({ name, value }) => button(name, () => {
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }));
  if (choices.length) box.prepend(element("div", "display:flex;flex-wrap:wrap;gap:4px 6px;align-items:center;margin-bottom:6px", "Try", ...choices));

  /** @type {Remark[]} */
  let remarks = [];
  /** @type {Element | undefined} */
  let picture;
  let marked = 0, placed = false;
  const draw = () => lines.replaceChildren(...input.value.split("\n").map((code, i) => {
    const remark = remarks.find(({ line }) => line === i + 1);
    return element("div", `padding-right:2ch${i + 1 === marked ? ";background:#2b8ccc33;box-shadow:inset 4px 0 #2b8ccc" : ""}`,
      element("span", "display:inline-block;width:3.5ch;margin-right:1.5ch;text-align:right;opacity:0.6", String(i + 1)),
      element("span", "display:inline-block;visibility:hidden", code),
      remark ? element("span", `margin-left:3ch;padding:0 1ch;${remark.alert ? "background:#d55e0022;box-shadow:inset 3px 0 #d55e00" : "opacity:0.7"}`, `← ${remark.text}`) : "");
  }));

  // The step is that of the line which is being written, or else the first alert's or the last.
  const place = () => {
    const stepper = picture?.querySelector(".slicelab-pane")?.closest(".slicelab-format-2");
    const line = document.activeElement === input ? input.value.slice(0, input.selectionStart).split("\n").length : remarks.find(({ alert }) => alert)?.line;
    placed = Boolean(stepper);
    stepper?.dispatchEvent(new CustomEvent("slicelab-line", { detail: line ?? Infinity }));
  };
  /** @param {Event} event */
  const onStep = (event) => {
    marked = /** @type {CustomEvent<number>} */ (event).detail;
    if (!placed) return queueMicrotask(place);
    draw();
    const line = /** @type {HTMLElement | undefined} */ (lines.children[marked - 1]);
    if (line && document.activeElement !== input) frame.scrollTop = line.offsetTop - frame.clientHeight / 2;
  };
  for (const type of ["keyup", "click"]) input.addEventListener(type, place);
  input.addEventListener("input", () => {
    remarks = [];
    draw();
  });
  input.onscroll = () => input.scrollTo(0, 0); // it has grown since

  /**
   * @param {Element} shown the picture of the code
   * @param {Remark[]} said
   */
  const follow = (shown, said) => {
    [picture, remarks, marked] = [shown, said, 0];
    shown.addEventListener("slicelab-step", onStep);
    draw();
    place();
  };
  return { input, box, follow };
}

/**
 * Storage throws where it is blocked or full. The editor then works, but keeps nothing.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function tryStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/**
 * Keeps what the reader writes in the browser's storage, under the saved program, until they reset it.
 * @param {HTMLElement} inner
 * @param {HTMLTextAreaElement} input
 */
function keepDraft(inner, input) {
  const saved = input.value, key = `slicelab sandbox\n${saved}`;
  inner.parentElement?.addEventListener("input", () =>
    tryStorage((storage) => (input.value === saved ? storage.removeItem(key) : storage.setItem(key, input.value))));
  const draft = tryStorage((storage) => storage.getItem(key));
  if (typeof draft !== "string") return;
  input.value = draft;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// An editor takes the place of the stepper's listing. Steppers start only once their data is unpacked, so after this.
if (modelHost.slicelabModel || modelAddress()) {
  document.querySelectorAll(".slicelab-edits + .slicelab").forEach((picture) => picture.setAttribute("data-shows-source", ""));
}
activate(".slicelab-edits > .slicelab-format-2", (inner, /** @type {Controls} */ controls) => {
  startControls(inner, controls, editor);
  const input = inner.querySelector("textarea");
  if (input && !inner.closest("[data-tab]")) keepDraft(inner, input); // the playground keeps it in its address
});
