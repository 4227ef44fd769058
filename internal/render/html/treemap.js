/**
 * @typedef {{box: number[], tip: string, opens: number}} TreemapArea
 * @typedef {{name: string, above: number, areas: TreemapArea[], svg: string, alt: string, width: number, height: number}} TreemapLevel
 */
activate(".slicelab-treemap > .slicelab-format-1", (root, /** @type {TreemapLevel[]} */ levels) => {
  const image = /** @type {HTMLImageElement} */ (root.querySelector("img"));
  const cover = screenOnly(element("div", "position:absolute;inset:0"));
  const frame = element("div", `position:relative;width:${levels[0].width}px;max-width:100%;min-width:${image.style.minWidth}`);
  const trail = screenOnly(element("div", "font-size:12px;display:flex;flex-wrap:wrap;gap:4px 6px;align-items:center;min-height:24px"));
  const tip = screenOnly(element("div", "font-size:12px;min-height:3em;max-width:860px;overflow-wrap:anywhere"));
  const hint = "Click a tile to go into it. Point at one for its exact bytes.";
  let current = 0;

  /**
   * @param {TreemapLevel} level
   * @param {TreemapArea} area
   */
  const tile = ({ width, height }, { box: [x, y, w, h], tip: text, opens }) => {
    const place = `left:${(100 * x) / width}%;top:${(100 * y) / height}%;width:${(100 * w) / width}%;height:${(100 * h) / height}%`;
    const node = element("button", `position:absolute;${place};margin:0;padding:0;border:0;background:none;outline-offset:-2px;cursor:${opens ? "zoom-in" : "default"}`);
    node.title = node.ariaLabel = text;
    node.onfocus = node.onmouseenter = () => (tip.textContent = text);
    node.onclick = () => opens && go(opens);
    return node;
  };

  /** @param {number} index */
  const show = (index) => {
    const level = levels[(current = index)];
    Object.assign(image, { src: "data:image/svg+xml," + encodeURIComponent(level.svg), alt: level.alt, height: level.height });
    cover.replaceChildren(...level.areas.map((area) => tile(level, area)));
    trail.replaceChildren(element("b", "", level.name));
    for (let at = index; at > 0; at = levels[at].above) {
      const { above } = levels[at];
      trail.prepend(button(levels[above].name, () => go(above)), "›");
    }
    tip.textContent = hint;
  };

  /** @param {number} index */
  const go = (index) => {
    show(index);
    cover.querySelector("button")?.focus({ preventScroll: true });
  };

  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && current > 0) go(levels[current].above);
    else if (event.key !== "Enter" && event.key !== " ") return;
    event.stopPropagation(); // a notebook and a deck have their own uses for these
  });
  image.style.cssText += ";display:block;width:100%";
  image.replaceWith(frame);
  frame.append(image, cover);
  root.prepend(trail);
  root.append(tip);
  show(0);
});
