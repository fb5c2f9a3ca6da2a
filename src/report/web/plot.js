// A plot on a card. Its title, legend and styles are all inside its SVG, so it saves as it looks.

const FONT = "Inter, system-ui, Helvetica, Arial, sans-serif";
const ruler = html("canvas", {}).getContext("2d");
ruler.font = `11px ${FONT}`;
const textWidth = (words) => ruler.measureText(words).width;
const shortened = (words, width) => textWidth(words) <= width ? words
  : `${words.slice(0, Math.max(1, (words.length * width) / textWidth(words) - 2))}…`;

function roundValues(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = [1, 2, 5, 10].map((m) => m * power).find((each) => (high - low) / each <= most);
  const first = Math.ceil(low / step - 1e-9);
  return sequence(Math.floor(high / step + 1e-9) - first + 1, (i) => Number(((first + i) * step).toPrecision(12)));
}

// An axis may state `log`, `names` for the values 0, 1, ..., its `range`, or a value to start `from`.
function axisRange(axis, lists, padding) {
  if (axis.names) return [-0.5, axis.names.length - 0.5];
  const scaled = axis.log ? lists.map((values) => Array.from(values, Math.log10)) : lists;
  let [low, high] = axis.range ?? extent(...scaled, [axis.from]);
  if (low > high) [low, high] = [0, 1];
  const room = high - low > 1e-6 * Math.abs(high) ? (high - low) * padding : Math.abs(high) / 10 || 1;
  return [low === axis.from ? low : low - room, high + room];
}

function ticksOf(axis, [low, high], pixels, spacing) {
  if (axis.names) {
    const widest = spacing > 50 ? Math.min(extent(axis.names.map(textWidth))[1], 110) + 10 : 16;
    const every = Math.ceil((axis.names.length * widest) / pixels);
    return axis.names.map((name, at) => ({ at, words: shortened(name, 110) })).filter(({ at }) => at % every === 0);
  }
  const values = roundValues(low, high, Math.max(3, pixels / spacing));
  const decades = values.filter(Number.isInteger).map((power) => 10 ** power);
  const chosen = !axis.log ? values : decades.length > 1 ? decades : roundValues(10 ** low, 10 ** high, 4);
  return chosen.map((at) => ({ at, words: figure(at, 7) + (axis.suffix ?? "") }));
}

function scaleOf(axis, [low, high], from, to) {
  const scale = (value) =>
    clamp(from + ((to - from) * ((axis.log ? Math.log10(value) : value) - low)) / (high - low), -1e6, 1e6);
  scale.invert = (pixel) => low + ((high - low) * (pixel - from)) / (to - from);
  return scale;
}

function legendOf(layers, width) {
  let [x, y] = [0, 33];
  const named = new Map(layers.filter((layer) => layer.name).map((layer) => [layer.name, layer]));
  const nodes = [...named.values()].map(({ name, colour, dash, isDot, help }) => {
    const words = shortened(name, width - 20);
    if (x > 0 && x + textWidth(words) + 19 > width) [x, y] = [0, y + 15];
    const key = isDot ? stroke(`M${x + 8} ${y - 4}h0`, colour, 8)
      : stroke(`M${x + 1} ${y - 4}h13`, colour, 2, dash ? { "stroke-dasharray": "3 4" } : {});
    const entry = svg("g", {}, svg("title", {}, help ?? name), key, text(x + 19, y, words));
    x += textWidth(words) + 33;
    return entry;
  });
  return { nodes, bottom: named.size ? y + 11 : 28 };
}

function layOut({ x = {}, y = {}, layers, height = 250, isToScale }, width) {
  const legend = legendOf(layers, width);
  const top = legend.bottom;
  const bottom = Math.max(height - 36, top + 110);
  let xRange = axisRange(x, layers.map((layer) => layer.x), x.isTight ? 0 : 0.04);
  let yRange = axisRange(y, layers.map((layer) => layer.y), 0.06);
  const labelsWidth = extent([20], ticksOf(y, yRange, bottom - top, 34).map(({ words }) => textWidth(words)))[1];
  const [left, right] = [Math.max(labelsWidth + 10, 42) + (y.label ? 16 : 0), width - 8];
  if (isToScale) {
    const perPixel = Math.max((xRange[1] - xRange[0]) / (right - left), (yRange[1] - yRange[0]) / (bottom - top));
    const widen = ([low, high], pixels) => [-1, 1].map((side) => (low + high + side * perPixel * pixels) / 2);
    [xRange, yRange] = [widen(xRange, right - left), widen(yRange, bottom - top)];
  }
  return {
    legend, left, right, top, bottom,
    across: x.isReversed ? scaleOf(x, xRange, right, left) : scaleOf(x, xRange, left, right),
    up: scaleOf(y, yRange, bottom, top),
    xTicks: ticksOf(x, xRange, right - left, 60), yTicks: ticksOf(y, yRange, bottom - top, 34),
  };
}

function drawPlot({ title, x = {}, y = {}, layers }, frame, width) {
  const { left, right, top, bottom, across, up } = frame;
  const [middle, height] = [{ "text-anchor": "middle" }, bottom + 36];
  const area = { x: left, y: top, width: right - left, height: bottom - top };
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": 11,
    role: "img", "aria-label": title },
  svg("rect", { width, height, fill: "white" }),
  text(0, 14, shortened(title, width * 0.78), { fill: INK, "font-size": 13, "font-weight": 600 }),
  frame.legend.nodes,
  frame.xTicks.map(({ at, words }) => [stroke(`M${across(at)} ${top}V${bottom}`, GRID, 1),
    text(clamp(across(at), 0, width - textWidth(words) / 2), bottom + 15, words, middle)]),
  frame.yTicks.map(({ at, words }) => [stroke(`M${left} ${up(at)}H${right}`, GRID, 1),
    text(left - 6, up(at) + 4, words, { "text-anchor": "end" })]),
  stroke(`M${left} ${top}V${bottom}H${right}`, "#b4bfca", 1),
  text((left + right) / 2, bottom + 31, x.label, middle),
  text(0, 0, y.label, { ...middle, transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)` }),
  // An inner svg clips what is drawn in it.
  svg("svg", { ...area, viewBox: Object.values(area).join(" ") }, layers.map((layer) => layer.draw(across, up))));
}

async function savePlot(drawing, title, format) {
  const copy = drawing.cloneNode(true);
  const [width, height] = [drawing.width, drawing.height].map((length) => length.baseVal.value + 24);
  fill(copy, { width, height, viewBox: `-12 -12 ${width} ${height}` }, []);
  fill(copy.firstChild, { x: -12, y: -12, width, height }, []);
  const markup = new XMLSerializer().serializeToString(copy);
  if (format === "svg") return download(new Blob([markup], { type: "image/svg+xml" }), title, format);
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  const canvas = html("canvas", { width: 3 * width, height: 3 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, title, format));
}

// What the pointer is on: the nearest mark, or on a plot against time, every line's value.
function pointedAt({ layers, x }, { across, up, left, right }, pointer) {
  if (pointer.x < left || pointer.x > right) return null;
  if (x?.isTight) {
    const at = across.invert(pointer.x);
    return { words: [`${x.label}: ${figure(at)}`, ...layers.filter((layer) => layer.valueAt)
      .map((layer) => `${layer.name ?? "value"}: ${figure(layer.valueAt(at))}`)].join("\n") };
  }
  return layers.map((layer) => layer.near?.(pointer, across, up)).filter(Boolean)
    .sort((a, b) => a.distance - b.distance)[0];
}

// `spec` has a title, layers and the axes x and y. The card gets `show(spec)` to draw it anew, and
// once drawn `spec`, `frame` and `pointer(event)`.
function plot(spec, ...below) {
  const [paper, tip] = [html("div", { class: "paper" }), html("div", { class: "tip", hidden: "" })];
  const save = (format) => html("button", { title: `Save as ${format.toUpperCase()}`,
    click: () => savePlot(paper.firstChild, card.spec.title, format) }, format.toUpperCase());
  const card = html("figure", { class: "card plot" }, paper, tip,
    html("div", { class: "save" }, save("png"), save("svg")), below);
  let width = 0;
  card.show = (next) => {
    card.spec = next;
    if (!width) return;
    card.frame = layOut(next, width);
    paper.replaceChildren(drawPlot(next, card.frame, width));
    card.dispatchEvent(new Event("drawn"));
  };
  card.pointer = (event) => {
    const box = paper.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };
  const under = (event) => card.frame && pointedAt(card.spec, card.frame, card.pointer(event));
  const point = (event) => {
    const [found, { x, y }] = [under(event), card.pointer(event)];
    tip.hidden = !found;
    tip.textContent = found?.words ?? "";
    tip.style.translate = `${clamp(x > width / 2 ? x - tip.offsetWidth - 12 : x + 12, 0, width)}px ${y + 12}px`;
    paper.style.cursor = found?.pick ? "pointer" : "";
  };
  fill(paper, { pointermove: point, pointerleave: () => (tip.hidden = true),
    click: (event) => under(event)?.pick?.() }, []);
  paper.style.minHeight = `${spec.height ?? 250}px`;
  // Drawing waits for the next frame, since it may change the size that is being observed.
  new ResizeObserver(() => requestAnimationFrame(() => {
    if (paper.clientWidth === width) return;
    width = paper.clientWidth;
    card.show(card.spec);
  })).observe(paper);
  card.show(spec);
  return card;
}
