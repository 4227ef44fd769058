/**
 * Turns each marked formula into MathML. One that Temml cannot read stays as it was typed.
 * @param {string} style Temml's own
 */
function typeset(style) {
  /** @type {{render(tex: string, into: Element, options: object): void, definePreamble(tex: string, options: object): object, postProcess(root: Element): void}} */
  const temml = /** @type {any} */ (window).temml;
  document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
  addEventListener("DOMContentLoaded", () => {
    const macros = {};
    for (const formula of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".slicelab-tex"))) {
      const typed = (formula.textContent ?? "").trim();
      const [, dollars, tex] = /^(\$\$?)(.*)\1$/s.exec(typed) ?? ["", "", typed];
      try {
        temml.render(tex, formula, { displayMode: dollars !== "$", macros, throwOnError: true });
        // As in JupyterLab, a macro holds for the formulas after it.
        if (/\\(re)?newcommand|\\def\b/.test(tex)) Object.assign(macros, temml.definePreamble(tex, { macros }));
        formula.classList.toggle("slicelab-tex-block", dollars !== "$");
      } catch (error) {
        Object.assign(formula, { textContent: typed, title: String(error) }).classList.add("absent");
      }
    }
    temml.postProcess(document.body);
  });
}
