// The address ends in #TAB or #TAB?field=value&…, and names every field once one has changed,
// so that a link keeps its answer when the site's defaults change.
const playground = /** @type {HTMLElement} */ (document.currentScript?.parentElement);

/** @param {Element} section */
const inputsOf = (section) => /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...section.querySelectorAll(".slicelab-controls [name]")]);

/** @type {WeakMap<Element, string>} */
const initialValues = new WeakMap();

function followAddress() {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/);
  const sections = [...playground.querySelectorAll("section")];
  const open = sections.find((section) => section.dataset.tab === name) ?? sections[0];
  sections.forEach((section, i) => {
    section.hidden = section !== open;
    playground.querySelectorAll("nav a")[i].ariaCurrent = section === open ? "page" : null;
  });
  const values = new URLSearchParams(query);
  let differs = false;
  for (const input of inputsOf(open)) {
    if (!initialValues.has(input)) initialValues.set(input, input.value);
    const value = values.get(input.name) ?? initialValues.get(input) ?? "";
    if (input instanceof HTMLSelectElement && ![...input.options].some((option) => option.value === value)) input.add(new Option(value, value), 0);
    differs ||= input.value !== value;
    input.value = value;
  }
  if (differs) open.querySelector(".slicelab-controls")?.dispatchEvent(new Event("input"));
}

playground.addEventListener("input", (event) => {
  const section = /** @type {HTMLElement} */ (/** @type {Element} */ (event.target).closest("section"));
  const address = `#${section.dataset.tab}?${new URLSearchParams(inputsOf(section).map((input) => [input.name, input.value]))}`;
  history.replaceState(null, "", address);
  playground.querySelector("nav a[aria-current]")?.setAttribute("href", address);
});
playground.addEventListener("slicelab-ready", followAddress);
addEventListener("DOMContentLoaded", followAddress);
addEventListener("hashchange", followAddress);
