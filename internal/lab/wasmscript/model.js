/**
 * @typedef {{importObject: WebAssembly.Imports, run: (instance: WebAssembly.Instance) => void}} GoRuntime
 * @typedef {{Go: new () => GoRuntime, redraw: (change: string) => string}} GoGlobals
 */

/**
 * Offers the page slicelabModel, which starts the module when it is first called.
 * @param {(globals: object) => void} defineGo
 * @param {string} packed the module, gzipped, in base64
 */
function offerModel(defineGo, packed) {
  const start = async () => {
    const text = atob(packed), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const module = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const globals = /** @type {GoGlobals} */ (/** @type {unknown} */ ({ crypto, performance, TextEncoder, TextDecoder, Object, Array, Uint8Array, Date }));
    defineGo(globals);
    const go = new globals.Go();
    go.run((await WebAssembly.instantiate(module, go.importObject)).instance);
    return (/** @type {unknown} */ change) => JSON.parse(globals.redraw(JSON.stringify(change)));
  };
  /** @type {ReturnType<typeof start> | undefined} */
  let started;
  Object.assign(window, { slicelabModel: () => (started ??= start().catch((error) => {
    started = undefined; // so that it can be tried again
    throw error;
  })) });
}
