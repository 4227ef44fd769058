/**
 * Calls start once for each output on the page that matches selector, with the
 * data packed in it. If that fails, the still picture stays.
 * @template T
 * @param {string} selector
 * @param {(root: HTMLElement, data: T) => void | Promise<void>} start
 */
function activate(selector, start) {
  document.querySelectorAll(selector + ":not([data-started]) > script").forEach(async (packed) => {
    const root = /** @type {HTMLElement} */ (packed.parentElement);
    root.dataset.started = "";
    try {
      const bytes = Uint8Array.from(atob(JSON.parse(packed.textContent ?? "")), (c) => c.charCodeAt(0));
      const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      await start(root, await new Response(text).json());
    } catch (error) {
      console.info("slicelab: showing the still picture:", error);
    }
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} style
 * @param {...(Node | string)} children
 */
function element(tag, style, ...children) {
  const node = document.createElement(tag);
  node.style.cssText = style;
  node.append(...children);
  return node;
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
function button(text, onclick) {
  const style = "font:inherit;color:inherit;background:none;border:1px solid #8a929b;border-radius:3px;padding:1px 9px;cursor:pointer";
  return screenOnly(Object.assign(element("button", style, text), { onclick }));
}

/**
 * Leaves an element out of the printed page, by a rule in print.tmpl.
 * @template {Element} E
 * @param {E} node
 */
function screenOnly(node) {
  node.classList.add("slicelab-screen");
  return node;
}

/**
 * Shows an element on the printed page alone.
 * @template {Element} E
 * @param {E} node
 */
function printOnly(node) {
  node.classList.add("slicelab-print");
  return node;
}
