// The address ends in #TAB or #TAB?field=value&…, and names every field once one has changed,
// so that a link keeps its answer when the site's defaults change.
const playground = /** @type {HTMLElement} */ (document.currentScript?.parentElement);

/** @param {Element} section */
const inputsOf = (section) => /** @type {(HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement)[]} */ ([...section.querySelectorAll(".slicelab-controls [name]")]);

/** @type {WeakMap<Element, string>} */
const initialValues = new WeakMap();

/** Has the open tab lead back to its question. */
const keepQuestion = () => playground.querySelector("nav a[aria-current]")?.setAttribute("href", location.hash);

function followAddress() {
  if (document.readyState === "loading") return; // the address may name a tab that is still to come
  const [name, query] = location.hash.slice(1).split(/\?(.*)/);
  const sections = [...playground.querySelectorAll("section")];
  const open = sections.find((section) => section.dataset.tab === name) ?? sections[0];
  sections.forEach((section, i) => {
    section.hidden = section !== open;
    playground.querySelectorAll("nav a")[i].ariaCurrent = section === open ? "page" : null;
  });
  if (open.dataset.tab === name) keepQuestion();
  const values = new URLSearchParams(query);
  let differs = false;
  for (const input of inputsOf(open)) {
    const value = values.get(input.name) ?? initialValues.get(input) ?? "";
    if (input instanceof HTMLSelectElement && ![...input.options].some((option) => option.value === value)) input.add(new Option(value, value), 0);
    differs ||= input.value !== value;
    input.value = value;
  }
  if (differs) open.querySelector(".slicelab-controls")?.dispatchEvent(new Event("input"));
  if ("ready" in open.dataset) delete playground.dataset.asked;
}

/** @param {Event} event */
const sectionOf = (event) => /** @type {HTMLElement} */ (/** @type {Element} */ (event.target).closest("section"));

/** @param {Event} event */
function writeAddress(event) {
  const section = sectionOf(event);
  history.replaceState(null, "", `#${section.dataset.tab}?${new URLSearchParams(inputsOf(section).map((input) => [input.name, input.value]))}`);
  keepQuestion();
}

// Until the controls hold a link's question, the saved answers are to another one.
if (location.hash.includes("?")) playground.dataset.asked = "";
addEventListener("load", () => setTimeout(() => delete playground.dataset.asked, 3000)); // in case they never start
playground.addEventListener("input", writeAddress);
playground.addEventListener("slicelab-choice", writeAddress);
playground.addEventListener("slicelab-ready", (event) => {
  const section = sectionOf(event);
  section.dataset.ready = "";
  for (const input of inputsOf(section)) initialValues.set(input, input.value);
  followAddress();
});
addEventListener("DOMContentLoaded", followAddress);
addEventListener("hashchange", followAddress);
