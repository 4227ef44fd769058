/**
 * @typedef {{text: string}} TeXToken
 * @typedef {object} TeXInput what Temml gives a macro, to read its arguments from
 * @property {(until?: string[]) => {tokens: TeXToken[]}} consumeArg returns the tokens from last to first
 * @property {() => void} consumeSpaces
 * @property {() => TeXToken} future
 * @property {() => TeXToken} popToken
 * @property {(token: TeXToken) => void} pushToken
 * @property {{set(name: string, macro: TeXMacro, global: boolean): void}} macros
 * @typedef {string | ((input: TeXInput) => string)} TeXMacro
 */

/**
 * Reads an argument in braces, or up to a closing token.
 * @param {TeXInput} input
 * @param {string[]} [until]
 */
function texArgument(input, until) {
  const { tokens } = input.consumeArg(until);
  return tokens.map(({ text }) => (/^\\[a-z]+$/i.test(text) ? `${text} ` : text)).reverse().join("");
}

/**
 * Reads a token if it comes next, and reports whether it did.
 * @param {TeXInput} input
 * @param {string} text
 */
function texAccept(input, text) {
  input.consumeSpaces();
  return input.future().text === text && Boolean(input.popToken());
}

/** @param {TeXInput} input */
const texOption = (input) => (texAccept(input, "[") ? texArgument(input, ["]"]) : undefined);

/**
 * Returns a macro that defines a command, for all later formulas. As in JupyterLab, the name may be taken already.
 * @param {(input: TeXInput, starred: boolean) => TeXMacro} read reads what follows the name
 * @returns {TeXMacro}
 */
const texDefiner = (read) => (input) => {
  const starred = texAccept(input, "*"), name = texArgument(input).trim();
  input.macros.set(name, read(input, starred), true);
  return "";
};

/** Reads \newcommand{\name}[count][default of the first]{body}. */
const texNewCommand = texDefiner((input) => {
  const count = Number(texOption(input) ?? 0), byDefault = texOption(input), body = texArgument(input);
  return (call) => {
    const given = byDefault === undefined ? [] : [texOption(call) ?? byDefault];
    while (given.length < count) given.push(texArgument(call));
    return body.replace(/(\\#)|#(#|\d)/g, (all, escaped, n) => escaped ?? (n === "#" ? n : given[n - 1] ?? all));
  };
});

/** @param {string} name */
const texEnvironment = (name) => `\\begin{${name}}#1\\end{${name}}`;

/**
 * What JupyterLab's MathJax takes, and Temml does not.
 * @type {Record<string, TeXMacro>}
 */
const texMacros = {
  "\\newcommand": texNewCommand,
  "\\renewcommand": texNewCommand,
  "\\DeclareMathOperator": texDefiner((input, starred) => `\\operatorname${starred ? "*" : ""}{${texArgument(input)}}`),
  "\\DeclarePairedDelimiter": texDefiner((input) => {
    const left = texArgument(input), right = texArgument(input);
    return (call) => (texAccept(call, "*"), texOption(call), `\\left${left}{${texArgument(call)}}\\right${right}`);
  }),
  "\\def": "\\gdef",
  "\\let": (input) => (input.pushToken({ text: "\\\\globallet" }), ""),
  "\\require": (input) => (texArgument(input), ""),
  "\\href": (input) => (texArgument(input), ""), // the text stays, without its link
  "\\bbox": (input) => `${texOption(input)?.includes("border") ? "\\boxed" : ""}{${texArgument(input)}}`,
  "\\unicode": (input) => (texOption(input), `\\text{${String.fromCodePoint(Number(`0${texArgument(input).trim()}`))}}`),
  "\\mbox": "\\text", "\\framebox": "\\fbox", "\\mspace": "\\hspace", "\\strut": "\\mathstrut", "\\hfill": "", "\\hfil": "",
  "\\mathup": "\\mathrm", "\\symbf": "\\boldsymbol", "\\mathbfit": "\\boldsymbol", "\\centernot": "\\not",
  "\\stackbin": "\\mathbin{\\overset{#1}{#2}}", "\\overunderset": "\\overset{#1}{\\underset{#2}{#3}}",
  "\\root": (input) => `\\sqrt[${texArgument(input, ["\\of"])}]`,
  "\\buildrel": (input) => `\\stackrel{${texArgument(input, ["\\over"])}}`,
  "\\cr": "\\\\", "\\array": texEnvironment("matrix"), "\\pmatrix": texEnvironment("pmatrix"),
  "\\cases": texEnvironment("cases"), "\\eqalign": texEnvironment("aligned"), "\\displaylines": texEnvironment("gathered"),
  "\\micro": "\\text{µ}", "\\ohm": "\\Omega", "\\celsius": "\\text{℃}", "\\Aboxed": "\\boxed",
};

/**
 * Rewrites the environments that Temml lacks as their nearest equals.
 * @param {string} tex
 */
const texKnownEnvironments = (tex) => tex
  .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}").replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}")
  .replace(/(\\(?:begin|end)\{)(?:fl(align)|([pbBvV])small(matrix)|[lr](gathered))/g, "$1$2$3$4$5")
  .replace(/(\\(?:begin|end)\{)multlined/g, "$1gathered");

/**
 * Turns each marked formula into MathML. One that Temml cannot read stays as it was typed.
 * @param {string} style Temml's own
 */
function typeset(style) {
  /** @type {{render(tex: string, into: Element, options: object): void, postProcess(root: Element): void}} */
  const temml = /** @type {any} */ (window).temml;
  document.head.append(Object.assign(document.createElement("style"), { textContent: style }));
  addEventListener("DOMContentLoaded", () => {
    for (const formula of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".slicelab-tex"))) {
      const typed = (formula.textContent ?? "").trim();
      const [, dollars, tex] = /^(\$\$?)(.*)\1$/s.exec(typed) ?? ["", "", typed];
      const displayMode = dollars !== "$";
      try {
        temml.render(texKnownEnvironments(tex), formula, { displayMode, macros: texMacros, throwOnError: true });
        formula.classList.toggle("slicelab-tex-block", displayMode);
      } catch (error) {
        Object.assign(formula, { textContent: typed, title: String(error) }).classList.add("absent");
      }
    }
    temml.postProcess(document.body);
  });
}
