/** What a slide leaves for its sheet, and how far a sheet is scaled. Below the least, the slide scrolls. */
const sheetRoom = { width: 1180, height: 680, most: 1.6, least: 0.5 };

/**
 * Lays a sheet out at the largest scale, up to most, at which it fits, and returns that.
 * @param {HTMLElement} sheet
 * @param {number} most
 */
function sheetFit(sheet, most) {
  for (let scale = most; ; scale *= 0.96) {
    const width = sheetRoom.width / scale;
    sheet.style.cssText = `width:${width}px;transform:scale(${scale})` + (sheet.matches(".beside") ? `;padding-right:${width * 0.66}px` : "");
    const outputs = [...sheet.querySelectorAll(".jp-OutputArea-output *:not(pre, .slicelab-pane)")];
    const tall = sheet.scrollHeight * scale > sheetRoom.height;
    const wide = scale > 0.8 && outputs.some((e) => e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX === "auto");
    if (!(tall || wide) || scale * 0.96 < sheetRoom.least) return Math.min(scale, sheetRoom.height / sheet.scrollHeight);
  }
}

/**
 * Fits a sheet, with its one picture beside the text if that makes it much larger. Of an answered quiz, that is the trace.
 * @param {HTMLElement} sheet
 */
function sheetArrange(sheet) {
  const pictures = [...sheet.querySelectorAll(".jp-OutputArea:has(.slicelab, img)")].filter((e) => !e.closest("aside"));
  sheet.classList.remove("beside");
  const stacked = sheetFit(sheet, sheetRoom.most);
  if (pictures.length !== 1 || stacked >= 1) return stacked;
  const trace = pictures[0].querySelector(".slicelab-quiz + details[open] .slicelab-stepper");
  pictures[0].classList.toggle("main-picture", !trace);
  trace?.classList.add("main-picture");
  sheet.classList.add("beside");
  sheet.classList.toggle("beside", sheetFit(sheet, 1.1) > stacked * 1.1);
  return sheetFit(sheet, 1.1);
}

/**
 * Leaves a key to the field or button that has the focus. Page Up, Page Down and Escape take the focus from it.
 * @param {KeyboardEvent} event
 */
function deckTakes(event) {
  const target = /** @type {Element} */ (event.target);
  if (!target.closest?.(".sheet")) return true;
  return !target.matches("input, select, textarea") && !(target.matches("button, summary") && [" ", "Enter"].includes(event.key));
}

function deckBlur() {
  if (document.activeElement?.closest(".sheet")) /** @type {HTMLElement} */ (document.activeElement).blur();
}

addEventListener("DOMContentLoaded", async () => {
  /** @type {{Reveal: {initialize(settings: object): Promise<void>, on(event: string, run: () => void): void, getCurrentSlide(): Element, next(): void, prev(): void}, RevealNotes: unknown}} */
  const { Reveal, RevealNotes } = /** @type {any} */ (window);
  addEventListener("keydown", (event) => {
    const leave = { PageDown: Reveal.next, PageUp: Reveal.prev, Escape: () => {} }[event.key];
    if (!leave || !document.activeElement?.closest(".sheet")) return;
    event.stopPropagation();
    event.preventDefault();
    deckBlur();
    leave();
  }, true);

  // Outputs change their size as they come alive. Once the speaker has touched one,
  // its sheet shrinks at once but grows back only after a pause, so that nothing jumps about under the pointer.
  let scale = sheetRoom.most, settled = scale, settling = 0, pause = 0;
  const sheet = () => /** @type {HTMLElement} */ (Reveal.getCurrentSlide().querySelector(".sheet"));
  const fitWithin = (/** @type {number} */ most) => (scale = sheetFit(sheet(), Math.max(most, sheetRoom.least)));
  const refit = () => {
    clearTimeout(pause);
    if (settling-- > 0) return void (settled = scale = sheetArrange(sheet()));
    if (fitWithin(scale) < settled) pause = window.setTimeout(fitWithin, 700, settled);
  };
  const watcher = new ResizeObserver(() => requestAnimationFrame(refit));
  const enter = () => {
    deckBlur();
    watcher.disconnect();
    settling = 6;
    refit();
    for (const cell of sheet().querySelectorAll(".jp-OutputArea, .jp-InputArea, .jp-MarkdownCell")) watcher.observe(cell);
  };
  for (const touch of ["pointerdown", "focusin"]) addEventListener(touch, (event) => /** @type {Element} */ (event.target).closest?.(".sheet") && (settling = 0));
  addEventListener("toggle", () => (settling = 2), true); // a fold changes all

  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, maxScale: 4, center: false, transition: "none", hash: true, slideNumber: "c/t",
    navigationMode: "linear", scrollActivationWidth: null, keyboardCondition: deckTakes, plugins: [RevealNotes],
  });
  Reveal.on("slidechanged", enter);
  enter();
});
