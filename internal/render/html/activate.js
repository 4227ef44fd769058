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
    ownLetters(root).tabIndex = -1; // so that a click anywhere in it takes the focus from the cell
    try {
      const data = JSON.parse(packed.textContent ?? "");
      await start(root, typeof data === "string" ? await unpack(data) : data);
    } catch (error) {
      console.info("slicelab: showing the still picture:", error);
    }
  });
}

/** @param {string} packed JSON, gzipped, in base64 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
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
  const style =
    "font:inherit;color:inherit;background:none;border:1px solid #8a929b;border-radius:3px;padding:1px 9px;cursor:pointer";
  return screenOnly(Object.assign(element("button", style, text), { onclick }));
}

const controlLook =
  "font:inherit;color:inherit;background:none;border:1px solid #8a929b;border-radius:3px;" +
  "padding:0 4px;height:22px;max-width:100%;box-sizing:border-box";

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

/**
 * Keeps the letters and digits that are typed within root from the page. JupyterLab
 * takes them for commands: d d deletes the cell, and m makes it Markdown.
 * @param {HTMLElement} root
 */
function ownLetters(root) {
  root.addEventListener("keydown", (event) => {
    if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) event.stopPropagation();
  });
  return root;
}

/**
 * Keeps the keys that work a field or a button within root from the page, for as
 * long as that has the focus. JupyterLab would cancel Enter, and a deck would turn.
 * @param {HTMLElement} root
 */
function ownKeys(root) {
  root.addEventListener("beforeinput", (event) => event.stopPropagation(), true);
  root.addEventListener("keydown", (event) => {
    const runs = event.shiftKey && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement); // the cell, which would lose the text
    const shortcut = event.ctrlKey || event.metaKey || event.key === "Escape" || runs;
    if (event.target instanceof HTMLButtonElement ? [" ", "Enter"].includes(event.key) && !shortcut : !shortcut)
      event.stopPropagation();
  });
  return ownLetters(root);
}
