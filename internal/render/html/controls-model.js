/**
 * @typedef {{html?: string, call?: string, says?: string, remarks?: Remark[], field?: string, error?: string}} Redrawn
 * @typedef {(change: {state: unknown, values: Record<string, string>}) => Redrawn} Redraw
 */
const modelHost = /** @type {{slicelabModel?: () => Promise<Redraw>, slicelabModelLoad?: Promise<unknown>}} */ (
  /** @type {unknown} */ (window)
);

/**
 * Where the model's script is, if it is not on the page: a site says, and Jupyter serves it with the kernelspec.
 * There its name outlasts an upgrade, so each visit has an address that no cache knows.
 */
function modelAddress() {
  const config = document.getElementById("jupyter-config-data");
  return (
    document.querySelector("meta[name=slicelab-model]")?.getAttribute("content") ??
    (config &&
      `${JSON.parse(config.textContent ?? "").baseUrl}kernelspecs/slicelab/slicelab-model.js?${performance.timeOrigin}`)
  );
}

async function loadModel() {
  if (!modelHost.slicelabModel) {
    // A script, because a page that is opened as a file cannot fetch.
    await (modelHost.slicelabModelLoad ??= new Promise((done) => {
      document.head.append(
        Object.assign(document.createElement("script"), { src: modelAddress(), onload: done, onerror: done }),
      );
    }));
    modelHost.slicelabModelLoad = undefined;
  }
  if (!modelHost.slicelabModel) throw new Error("the model could not be loaded");
  return modelHost.slicelabModel();
}
