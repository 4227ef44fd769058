/**
 * Draws a lane for each goroutine, with a mark at each of its steps.
 * @param {Frame[]} frames
 * @param {(step: number) => void} choose
 * @returns {{lanes: HTMLElement, mark: (step: number) => void}}
 */
function stepperLanes(frames, choose) {
  const names = [...new Set(frames.map((frame) => frame.lane))].sort((a, b) => (a === "main" ? -1 : b === "main" ? 1 : a.localeCompare(b, "en", { numeric: true })));
  const lanes = element("div", "flex:none;display:grid;grid-template-columns:auto 1fr;gap:1px 8px;max-height:16vh;overflow:auto;position:relative;padding:2px;margin-bottom:4px;font-size:11px;line-height:12px");
  const rows = names.map((name) => {
    const label = element("div", "white-space:nowrap", name), track = element("div", "position:relative;background:#8882;cursor:pointer");
    track.onclick = ({ clientX }) => {
      const { left, width } = track.getBoundingClientRect(), at = ((clientX - left) / width) * frames.length - 0.5;
      choose(frames.flatMap((frame, i) => (frame.lane === name ? [i] : [])).reduce((a, b) => (Math.abs(b - at) < Math.abs(a - at) ? b : a)));
    };
    lanes.append(label, track);
    return { label, track };
  });
  const marks = frames.map((frame, i) => {
    const share = 100 / frames.length, colour = frame.alerts ? "#d55e00" : "#2b8ccc";
    const mark = element("div", `position:absolute;top:1px;bottom:1px;left:${i * share}%;width:max(${share}% - 1px,1px);background:${colour}`);
    rows[names.indexOf(frame.lane)].track.append(Object.assign(mark, { title: `Step ${i + 1}: ${frame.caption}` }));
    return mark;
  });
  Object.assign(lanes, { className: "slicelab-lanes", role: "img", ariaLabel: `The order of the steps of ${names.join(", ")}` });
  if (names.length < 2) lanes.style.display = "none";
  return {
    lanes,
    mark(step) {
      const own = rows[names.indexOf(frames[step].lane)];
      marks.forEach((mark, i) => Object.assign(mark.style, { opacity: i > step ? "0.35" : "1", outline: i === step ? "2px solid currentColor" : "", zIndex: i === step ? "1" : "" }));
      rows.forEach((row) => (row.label.style.fontWeight = row === own ? "bold" : ""));
      lanes.scrollTop = own.track.offsetTop - lanes.clientHeight / 2;
    },
  };
}
