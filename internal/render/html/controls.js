/**
 * @typedef {{name: string, label: string, value: string, choices?: string[], columns?: number}} Field
 * @typedef {{html?: string, call?: string, field?: string, error?: string}} Redrawn
 * @typedef {(change: {state: unknown, values: Record<string, string>}) => Redrawn} Redraw
 */
const modelHost = /** @type {{slicelabModel?: () => Promise<Redraw>, slicelabModelLoad?: Promise<unknown>}} */ (/** @type {unknown} */ (window));

/**
 * Where the model's script is, if it is not on the page: a site says, and Jupyter serves it with the kernelspec.
 * There its name outlasts an upgrade, so each visit has an address that no cache knows.
 */
function modelAddress() {
  const config = document.getElementById("jupyter-config-data");
  return document.querySelector("meta[name=slicelab-model]")?.getAttribute("content")
    ?? (config && `${JSON.parse(config.textContent ?? "").baseUrl}kernelspecs/slicelab/slicelab-model.js?${performance.timeOrigin}`);
}

async function loadModel() {
  if (!modelHost.slicelabModel) {
    // A script, because a page that is opened as a file cannot fetch.
    await (modelHost.slicelabModelLoad ??= new Promise((done) => {
      document.head.append(Object.assign(document.createElement("script"), { src: modelAddress(), onload: done, onerror: done }));
    }));
    modelHost.slicelabModelLoad = undefined;
  }
  if (!modelHost.slicelabModel) throw new Error("the model could not be loaded");
  return modelHost.slicelabModel();
}

/** @param {Field} field */
function control({ name, label, value, choices, columns }) {
  const style = "font:inherit;color:inherit;background:none;border:1px solid #8a929b;border-radius:3px;padding:0 4px;height:22px;max-width:100%;box-sizing:border-box";
  const input = choices
    ? element("select", style, ...choices.map((choice) => element("option", "color:#1f2328;background:#fff", choice)))
    : Object.assign(element("input", `${style};font-family:monospace;width:${(columns ?? 0) + 2}ch`), { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  Object.assign(input, { name, value });
  if (choices) input.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  // It takes a row of its own, so that no field moves while the reader types.
  const error = element("div", "order:1;flex-basis:100%;padding:3px 8px;border-left:4px solid #d55e00;background:#d55e0022;overflow-wrap:anywhere");
  Object.assign(error, { hidden: true, role: "alert" });
  const box = element("div", "display:contents", element("label", "max-width:100%", element("div", "opacity:0.8", label), input), error);
  return { label, input, error, box, initial: value };
}

activate(".slicelab-controls", (root, /** @type {{fields: Field[], state: unknown}} */ { fields, state }) => {
  if (!modelHost.slicelabModel && !modelAddress()) return;
  const original = /** @type {HTMLElement} */ (root.nextElementSibling);
  const controls = fields.map(control);
  const call = element("code", "overflow-wrap:anywhere;white-space:pre-wrap");
  const reset = button("Reset", () => {
    for (const { input, initial } of controls) input.value = initial;
    root.dispatchEvent(new Event("input", { bubbles: true }));
  });
  const notice = element("div", "font-size:12px;margin:4px 0;padding:3px 8px;border-left:4px solid #2b8ccc;background:#2b8ccc22",
    "Changed here in your browser. In a cell, this is ", call);
  const changed = Object.assign(element("div", ""), { className: "slicelab-changed" });
  const form = screenOnly(element("div", "display:flex;flex-wrap:wrap;align-items:end;gap:4px 8px;font-size:12px;margin:4px 0 8px", ...controls.map(({ box }) => box), reset));
  root.append(form, notice, changed);

  /** @param {Redrawn} redrawn */
  const show = ({ html = "", call: source = "" }) => {
    changed.replaceChildren(document.createRange().createContextualFragment(html)); // which runs its script
    call.textContent = source;
    notice.hidden = !html;
    original.style.display = html ? "none" : "";
  };

  /** @param {EventTarget | null} edited */
  const update = async (edited) => {
    const redraw = await loadModel();
    const values = Object.fromEntries(controls.filter(({ input, initial }) => input.value !== initial).map(({ input }) => [input.name, input.value]));
    reset.hidden = Object.keys(values).length === 0;
    const redrawn = reset.hidden ? {} : redraw({ state, values });
    const atFault = controls.find(({ input }) => (redrawn.field ? input.name === redrawn.field : input === edited)) ?? controls[0];
    for (const each of controls) {
      const fault = each === atFault && redrawn.error;
      Object.assign(each.error, { textContent: fault ? `${each.label}: ${fault}` : "", hidden: !fault });
      each.input.style.borderColor = fault ? "#d55e00" : "#8a929b";
      each.input.ariaInvalid = String(Boolean(fault));
    }
    if (!redrawn.error) show(redrawn);
    // The picture is of the last values that made sense, and must not be taken for these.
    for (const picture of [changed, original, call]) picture.style.opacity = redrawn.error ? "0.35" : "";
  };

  const giveUp = () => {
    show({});
    form.replaceChildren("The controls need slicelab's model, which could not be loaded here. This is the saved output.");
  };
  root.addEventListener("input", (event) => update(event.target).catch(giveUp));
  // The browser compiles the model as it first runs, so that is done before the reader types.
  form.addEventListener("focusin", () => loadModel().then((redraw) => redraw({ state, values: {} })).catch(giveUp), { once: true });
  reset.hidden = true;
  show({});
  root.dispatchEvent(new Event("slicelab-ready", { bubbles: true }));
});
