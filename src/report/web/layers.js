// What a plot is made of. A layer has `x` and `y`, the values that the axes have to span, and
// `draw(across, up)`, which gets the functions from values to pixels. It may have a `name` and
// `colour` for the legend, and `near(pointer, across, up)`, which says what the pointer is on.

const INK = "#17222e", FAINT = "#5c6b7a", GRID = "#e8ecf1", LIMIT = "#c62f3e";
const SERIES = ["#0b6bcb", "#e07b12", "#12875c", "#a23fb5", "#0f9fb5", "#8a6a3b", "#d6558c", "#5c6b7a"];
const seriesStyle = (i) => ({ colour: SERIES[i % SERIES.length], dash: i >= SERIES.length && "6 3" });

// The least and greatest of the finite values.
function extent(...lists) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of lists) {
    for (const value of values) {
      if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  return [low, high];
}

const varies = (values) => extent(values).reduce((low, high) => low < high);

// The last index whose value is at most `value`, or 0.
function indexAt(rising, value) {
  let [low, high] = [0, rising.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rising[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

// A value that is missing breaks the path.
function pathThrough(x, y, across, up) {
  let [path, isDown] = ["", false];
  for (let i = 0; i < x.length; i++) {
    const [left, top] = [across(x[i]), up(y[i])];
    const exists = Number.isFinite(left + top);
    if (exists) path += `${isDown ? "L" : "M"}${left.toFixed(1)} ${top.toFixed(1)}${isDown ? "" : "h0"}`;
    isDown = exists;
  }
  return path;
}

const stroke = (d, colour, width, more = {}) => svg("path", {
  d, fill: "none", stroke: colour, "stroke-width": width, "stroke-linejoin": "round",
  "stroke-linecap": "round", ...more,
});

const text = (x, y, words, more = {}) => svg("text", { x, y, fill: FAINT, ...more }, words);

const line = (x, y, { name, colour = SERIES[0], dash, help }) => ({
  x, y, name, colour, dash, help,
  valueAt: (at) => y[indexAt(x, at)],
  draw: (across, up) =>
    stroke(pathThrough(x, y, across, up), colour, 1.6, dash ? { "stroke-dasharray": dash } : {}),
});

// `describe` and `pick` get a dot's index.
const dots = (x, y, { name, colour = SERIES[0], size = 5, opacity = 1, describe, pick }) => ({
  x, y, name, colour, isDot: true,
  draw: (across, up) => stroke(sequence(x.length, (i) => pathThrough([x[i]], [y[i]], across, up)).join(""),
    colour, size, { opacity }),
  near: describe && ((pointer, across, up) => {
    let best = { distance: 14 };
    for (let i = 0; i < x.length; i++) {
      const distance = Math.hypot(across(x[i]) - pointer.x, up(y[i]) - pointer.y);
      if (distance < best.distance) best = { distance, i };
    }
    return "i" in best && { ...best, words: describe(best.i), pick: pick && (() => pick(best.i)) };
  }),
});

// Each is { x: [from, to], y: [from, to], words }, and may have a colour, a label and `pick`.
const boxes = (list, { name, colour = SERIES[0] } = {}) => ({
  x: list.flatMap((box) => box.x), y: list.flatMap((box) => box.y), name, colour, isDot: true,
  draw: (across, up) => list.map((box) => {
    const [left, right, bottom, top] = [...box.x.map(across), ...box.y.map(up)];
    const [gap, height] = [right - left > 6 ? 1 : 0, bottom > top ? Math.max(bottom - top, 1.5) : 0];
    const fits = box.label && right - left > 8 * box.label.length + 4 && height > 16;
    return [svg("rect", { x: left + gap / 2, y: bottom - height, width: right - left - gap, height,
      fill: box.colour ?? colour }),
    fits && text((left + right) / 2, (top + bottom) / 2 + 4, box.label,
      { "text-anchor": "middle", fill: box.ink, "font-weight": 600 })];
  }),
  near: (pointer, across, up) => {
    const within = (value, from, to) => value >= from && value <= to;
    const box = list.find(({ x, y }) =>
      within(pointer.x, across(x[0]), across(x[1])) && within(pointer.y, up(y[1]) - 3, up(y[0]) + 3));
    return box && { distance: 0, words: box.words, pick: box.pick };
  },
});

// A filled outline. Unless it `isFramed`, the axes do not widen for it.
const area = (x, y, { name, colour, isFramed, fill = 0.12, dash = "none" }) => ({
  x: isFramed ? x : [], y: isFramed ? y : [], name, colour, isDot: fill > 0, dash: dash !== "none" && dash,
  draw: (across, up) => stroke(`${pathThrough(x, y, across, up)}Z`, colour, 1.2,
    { fill: colour, "fill-opacity": fill, "stroke-dasharray": dash }),
});

const circle = (radius) => [Math.cos, Math.sin].map((f) => sequence(96, (i) => radius * f((i * Math.PI) / 48)));

// Dashed lines over the whole plot, at the given values of x or of y.
const marks = ({ x = [], y = [], name, colour = LIMIT }) => ({
  x, y, name: x.length + y.length > 0 && name, colour, dash: "4 4",
  draw: (across, up) => stroke([...x.map((at) => `M${across(at)} 0V4000`), ...y.map((at) => `M0 ${up(at)}H4000`)]
    .join(""), colour, 1.2, { "stroke-dasharray": "4 4" }),
});

// `shift` is in pixels, and sets apart those of several lines.
const whiskers = (x, low, high, colour, shift) => ({
  x, y: [...low, ...high],
  draw: (across, up) => stroke(x.map((at, i) => pathThrough([at, at], [low[i], high[i]], across, up)).join(""),
    colour, 3, { opacity: 0.4, transform: `translate(${shift})` }),
});
