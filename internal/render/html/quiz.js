activate(".slicelab-quiz", (root, /** @type {Quiz} */ quiz) => {
  const fold = /** @type {HTMLDetailsElement} */ (root.nextElementSibling);
  const style = "font:inherit;font-family:monospace;color:inherit;background:none;border:1px solid #8a929b;border-radius:3px;padding:2px 4px;box-sizing:border-box";
  const input = quiz.number
    ? Object.assign(element("input", `${style};width:12ch`), { inputMode: "numeric" })
    : Object.assign(element("textarea", `${style};width:min(100%,420px)`), { rows: 3 });
  Object.assign(input, { spellcheck: false, autocapitalize: "off", autocomplete: "off", ariaLabel: quiz.prompt });
  const verdict = Object.assign(element("div", ""), { role: "status" });

  const explain = () => {
    fold.style.display = "";
    fold.open = true;
  };
  const check = () => {
    const marked = quizMark(quiz, input.value);
    const color = marked ? (marked.right ? "#009e73" : "#d55e00") : "#8a929b";
    verdict.style.cssText = `margin:6px 0;max-width:840px;padding:4px 8px;border-left:4px solid ${color};background:${color}22`;
    verdict.textContent = marked?.text ?? (quiz.number ? "Write a whole number." : "Write your answer first.");
    if (marked) explain();
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter" && quiz.number && !event.shiftKey && !event.isComposing) check();
  };
  input.oninput = () => {
    verdict.style.cssText = verdict.textContent = "";
  };
  fold.style.display = "none";
  root.append(screenOnly(ownKeys(element("div", "display:flex;flex-wrap:wrap;gap:6px;align-items:center;margin:6px 0",
    quiz.prompt, input, element("div", "display:flex;gap:6px", button("Check", check), button("Show the answer", explain))))), verdict);
});
