// The numbers of one point, in a box beside it.
/* global element, say, clamp */
/* exported fillTip */

function fillTip(tip, { plane, row }, classes, words) {
  const name = (k) => classes.find(({ label }) => label === k)?.name ?? k;
  const label = plane.y[row] < 0 ? words.unlabeled : say(words.given, { name: name(plane.y[row]) });
  const place = plane.point(row).map((x, axis) => {
    const pixel = 1 / Math.abs(plane.matrix[4 * axis]); // far from 0, four figures would tell no points apart
    const figures = clamp(Math.ceil(Math.log10(Math.abs(x) / pixel)), 4, 15);
    return String(Number(x.toPrecision(figures))).replace("-", "−");
  });
  const lines = [
    ...plane.axes.map((axis, i) => [axis, place[i]]),
    ...plane.numbers.map(([symbol, values]) => [symbol, values[row]]),
    [words.truth, plane.truth?.[row] >= 0 ? name(plane.truth[row]) : ""],
  ].filter(([, value]) => value !== "");
  tip.replaceChildren(
    element("b", {}, `${say(words.point, { row: plane.rows?.[row] ?? row })} · ${label}`),
    ...lines.flatMap(([symbol, value]) => [element("i", {}, symbol), element("span", {}, value)]),
  );
  const [x, y] = plane.toCanvas(plane.point(row));
  const [stage, gap] = [tip.parentElement, 16 * plane.fit.zoom];
  const left = x + gap + tip.offsetWidth < stage.clientWidth ? x + gap : x - gap - tip.offsetWidth;
  const top = y - gap - tip.offsetHeight > 0 ? y - gap - tip.offsetHeight : y + gap;
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${clamp(top, 0, stage.clientHeight - tip.offsetHeight)}px`;
}
