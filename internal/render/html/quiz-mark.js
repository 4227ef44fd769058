/**
 * @typedef {{prompt: string, number?: boolean, right: string[], hints?: Record<string, string>}} Quiz
 * @typedef {string | {brackets: string, items: Printed[]}} Printed a word, or a slice, map or struct
 */

/**
 * Reads what fmt prints. Within brackets one space parts two elements, so every
 * other space stands for an empty string. Outside them, spacing says nothing.
 * @param {string} text
 */
function quizElements(text) {
  const tokens = text.replace(/\r\n?/g, "\n").match(/[[\]{},]|\s+|[^\s[\]{},]+/g) ?? [];
  let at = 0;
  /** @param {string} opener */
  const read = (opener) => {
    const list = { brackets: opener, items: /** @type {Printed[]} */ ([]) };
    while (at < tokens.length) {
      const before = tokens[at - 1], token = tokens[at++];
      if (opener && "]}".includes(token)) return { ...list, brackets: opener + token };
      if ("[{".includes(token)) list.items.push(read(token));
      else if (token.trim()) list.items.push(token);
      else if (opener && at < tokens.length && !token.includes("\n")) {
        const empty = token.length - 1 + Number("[{".includes(before)) + Number("]}".includes(tokens[at]));
        list.items.push(...Array(empty).fill(""));
      }
    }
    return list;
  };
  return read("");
}

/**
 * Compares element by element. Stray spaces pass where they cannot be meant as
 * empty strings: among numbers, or in a list that is padded at both ends.
 * @param {Printed} typed
 * @param {Printed} printed
 * @returns {boolean}
 */
function quizSame(typed, printed) {
  if (typeof typed === "string" || typeof printed === "string") return typed === printed;
  const padded = typed.items[0] === "" && typed.items.at(-1) === "";
  const wordless = printed.items.every((item) => typeof item !== "string" || /^(-?\d|true$|false$)/.test(item));
  const loose = printed.items.length > 0 && !printed.items.includes("") && (padded || wordless);
  const items = loose ? typed.items.filter((item) => item !== "") : typed.items;
  return typed.brackets === printed.brackets && items.length === printed.items.length && items.every((item, i) => quizSame(item, printed.items[i]));
}

/**
 * A slip is a way to write the right values wrongly. Its rule says what Go usually prints. A program can
 * print otherwise, with %q or %#v for example, so where its output matches unless, the hint only says where to look.
 * @typedef {{rule: string, unless?: RegExp, look?: string, overlook(text: string, other: string): string}} Slip
 * @type {Slip[]}
 */
const quizSlips = [
  {
    rule: "A nil slice prints as [].", unless: /\bnil\b/i, look: "Look at how nil is printed.",
    overlook: (text) => text.replace(/<nil>|\bnil\b/g, "[]"),
  },
  {
    rule: "Go prints no commas.", unless: /,/, look: "Look at the commas.",
    overlook: (text) => text.replace(/, ?/g, " "),
  },
  {
    rule: "Go prints no quotes around a string.", unless: /["'`“”‘’]/, look: "Look at the quotes.",
    overlook: (text) => text.replace(/["'`“”‘’]/g, ""),
  },
  {
    rule: "Look at the brackets: Go prints a slice in [ ], and a struct in { }.",
    unless: /^[^[{]*$|[(,"]|[\w\]]\{/, look: "Look at the brackets.",
    overlook: (text, other) => (/[[{(]/.test(text) && /[[{(]/.test(other)
      ? text.replace(/[{(]/g, "[").replace(/[})]/g, "]")
      : text.replace(/[[\]{}()]/g, " ")),
  },
  { rule: "Only the letter case differs.", overlook: (text) => text.toLowerCase() },
  {
    rule: "Count the spaces within the brackets: an empty string prints as nothing, with a space beside it.",
    unless: /[,"]|  -?\d/, look: "Count the spaces within the brackets.",
    overlook: (text) => text.replace(/\s+/g, " ").replace(/([[{]) | (?=[\]}])/g, "$1"),
  },
];

/**
 * Says what alone keeps an answer from being right, if that is only how it is written.
 * @param {string} typed
 * @param {string} printed
 */
function quizNearMiss(typed, printed) {
  /** @param {Slip[]} slips */
  const passes = (slips) => {
    const [a, b] = slips.reduce(([a, b], { overlook }) => [overlook(a, b), overlook(b, a)], [typed, printed]);
    return quizSame(quizElements(a), quizElements(b));
  };
  if (!passes(quizSlips)) return "";
  const made = quizSlips.reduceRight((kept, slip) => {
    const others = kept.filter((other) => other !== slip);
    return passes(others) ? others : kept;
  }, quizSlips);
  const hints = made.map(({ rule, unless, look }) => (unless?.test(printed) ? look : rule)).join(" ");
  return made.length > 1 ? hints.replace("Only the", "The") : hints;
}

/**
 * Marks an answer, or returns nothing for one that cannot be marked.
 * @param {Quiz} quiz
 * @param {string} given
 */
function quizMark({ number, right, hints }, given) {
  const typed = given.normalize("NFKC").trim(), digits = typed.replace(/^cap\s*[=:]?|[\s,_]/gi, "");
  if (number ? !/^\d+$/.test(digits) : !typed) return undefined;
  const answer = number ? String(BigInt(digits)) : typed, printed = right.map((text) => text.normalize("NFKC"));
  const elements = quizElements(answer), first = quizElements(printed[0]);
  if (printed.some((text) => quizSame(elements, quizElements(text)))) return { right: true, text: "Right." };
  const begins = quizSame(elements, { ...first, items: first.items.slice(0, elements.items.length) });
  const hint = new Map(Object.entries(hints ?? {})).get(answer.toLowerCase())
    ?? (begins ? "It starts like that, and prints more." : printed.map((text) => quizNearMiss(answer, text)).find(Boolean) ?? "");
  return { right: false, text: `Not right. ${hint}` };
}
