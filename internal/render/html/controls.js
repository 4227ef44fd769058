/**
 * @typedef {{name: string, label: string, value: string, choices?: string[], columns?: number,
 *   hidden?: boolean, more?: boolean, code?: boolean, examples?: Example[]}} Field
 * @typedef {{fields: Field[], state: unknown, remarks?: Remark[]}} Controls
 */

/** @param {string} color */
const controlsBand = (color) =>
  `font-size:12px;margin:4px 0;padding:3px 8px;border-left:4px solid ${color};background:${color}22;overflow-wrap:anywhere`;

/** @param {Field} field */
function control({ label, choices, columns, hidden }) {
  const input = choices
    ? element(
        "select",
        controlLook,
        ...choices.map((choice) => element("option", "color:#1f2328;background:#fff", choice)),
      )
    : Object.assign(element("input", `${controlLook};font-family:monospace;width:${(columns ?? 0) + 2}ch`), {
        spellcheck: false,
        autocapitalize: "off",
        autocomplete: "off",
      });
  if (choices) input.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  const box = Object.assign(element("label", "max-width:100%", element("div", "opacity:0.8", label), input), {
    hidden,
  });
  return { input, box };
}

/**
 * @param {HTMLElement} inner
 * @param {Controls} controls
 * @param {typeof editor} [makeEditor] for a field of code; only outputs with one carry its script
 */
function startControls(inner, { fields, state, remarks: savedRemarks }, makeEditor) {
  const root = /** @type {HTMLElement} */ (inner.parentElement),
    original = /** @type {HTMLElement} */ (root.nextElementSibling);
  const ready = () => root.dispatchEvent(new Event("slicelab-ready", { bubbles: true }));
  if (!modelHost.slicelabModel && !modelAddress()) return void ready();
  const code = fields.find((field) => field.code),
    editing = code && makeEditor?.(code.label, code.examples ?? []);
  const controls = fields.map((field) => {
    const { input, box } = field.code && editing ? editing : control(field);
    Object.assign(input, { name: field.name, value: field.value });
    // saved is the value in the state, and shown the one in the saved picture, which has buttons of its own.
    return { label: field.label, input, box, saved: field.value, shown: field.value };
  });
  const ask = () => root.dispatchEvent(new Event("input", { bubbles: true }));
  const reset = button("Reset", () => {
    for (const { input, shown } of controls) input.value = shown;
    ask();
  });
  const isCrowded = fields.filter((field) => !field.hidden).length > 3;
  const folded = controls.filter((_, i) => isCrowded && fields[i].more);
  /** @param {boolean} open */
  const unfold = (open) => {
    for (const { box } of folded) box.style.display = open ? "" : "none";
    Object.assign(more, { textContent: open ? "Fewer" : "More…", ariaExpanded: String(open) });
  };
  const more = button("", () => unfold(more.ariaExpanded === "false"));
  unfold(false);
  const main = controls.filter((each) => !folded.includes(each));
  const boxes = [...main, ...folded].map(({ box }) => box);
  const formStyle = "display:flex;flex-wrap:wrap;align-items:end;gap:4px 8px;font-size:12px;margin:4px 0 8px";
  const form = screenOnly(ownKeys(element("div", formStyle, ...boxes, reset, ...(folded.length ? [more] : []))));
  const fault = Object.assign(element("div", controlsBand("#d55e00")), { role: "alert", hidden: true });
  const loading = Object.assign(ownKeys(element("div", controlsBand("#8a929b"))), { role: "status", hidden: true });
  const spoken = Object.assign(
    element("div", "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"),
    { role: "status" },
  );
  const call = element(
    "code",
    "display:block;overflow-wrap:anywhere;white-space:pre-wrap;user-select:all;background:none",
  );
  const notice = Object.assign(
    element("div", controlsBand("#2b8ccc"), "Changed here in your browser. In a cell, this is ", call),
    { hidden: true },
  );
  const changed = Object.assign(element("div", ""), { className: "slicelab-changed" });
  inner.style.position = "relative";
  inner.append(form, fault, loading, spoken, notice, changed);
  reset.hidden = true;
  changed.toggleAttribute("data-shows-source", Boolean(editing));
  editing?.follow(original, savedRemarks ?? []);

  const isChanged = () => controls.some(({ input, shown }) => input.value !== shown);
  const question = () => ({
    state,
    values: Object.fromEntries(
      controls.filter(({ input, saved }) => input.value !== saved).map(({ input }) => [input.name, input.value]),
    ),
  });
  /** @param {string} opacity of a picture that is of other values, and must not be taken for these */
  const fade = (opacity) =>
    [changed, original, call].forEach((picture) =>
      Object.assign(picture.style, { opacity, visibility: opacity === "0" ? "hidden" : "" }),
    );
  /** @param {...(string | Node)} words */
  const sayOfModel = (...words) => {
    loading.hidden = !words.length;
    loading.replaceChildren(...words);
  };

  /** @param {Redrawn} redrawn */
  const show = ({ html = "", call: source = "", says, remarks, field, error }) => {
    const atFault = controls.find(({ input }) => error && input.name === field);
    const message = error ? (atFault ? `${atFault.label}: ${error}` : error) : "";
    if (fault.textContent !== message) Object.assign(fault, { textContent: message, hidden: !error });
    for (const each of controls) {
      each.input.style.borderColor = each === atFault ? "#d55e00" : "#8a929b";
      each.input.ariaInvalid = String(each === atFault);
    }
    fade(error ? "0.35" : "");
    if (error) return;
    changed.replaceChildren(document.createRange().createContextualFragment(html)); // which runs its script
    call.textContent = source;
    notice.hidden = !source;
    original.style.display = html ? "none" : "";
    editing?.follow(html ? changed : original, (html ? remarks : savedRemarks) ?? []);
    spoken.textContent = says ?? `Saved output: ${original.firstElementChild?.textContent}`;
  };

  /** @type {Redraw | undefined} */
  let redraw;
  const load = async () => {
    redraw = await loadModel().catch((error) => void console.info("slicelab:", error));
    if (redraw) return sayOfModel();
    sayOfModel(
      "The controls need slicelab's model, which could not be loaded. This is the saved output. ",
      button("Try again", () => (isChanged() ? update() : load())),
    );
    fade(isChanged() ? "0.35" : "");
  };
  const update = async () => {
    if (folded.some(({ input, shown }) => input.value !== shown)) unfold(true); // a link may have changed one
    if (!redraw && isChanged()) {
      sayOfModel("Loading the model…");
      fade("0");
      await load();
    }
    reset.hidden = !isChanged();
    if (reset.hidden) show({});
    else if (redraw) show(redraw(question()));
  };
  root.addEventListener("input", (event) => changed.contains(/** @type {Node} */ (event.target)) || update()); // a picture may have a slider

  /** @param {Event} event of a picture that has drawn the choice itself */
  const adopt = (event) => {
    for (const each of controls) {
      each.input.value = /** @type {CustomEvent} */ (event).detail[each.input.name] ?? each.input.value;
      if (event.currentTarget === original && each.box.hidden) each.shown = each.input.value;
    }
    if (event.currentTarget === changed) call.textContent = redraw?.(question()).call ?? call.textContent;
  };
  for (const picture of [original, changed]) picture.addEventListener("slicelab-choice", adopt);
  // The browser compiles the model as it first runs, so that is done before the reader types.
  form.addEventListener("focusin", () => load().then(() => isChanged() || redraw?.(question())), { once: true });
  ready();
}

activate(".slicelab-controls:not(.slicelab-edits) > .slicelab-format-2", startControls);
