// The report's drawings: histograms and intervals in SVG, and a flight's plots in dygraphs.

const SERIES_COLOURS = ["#0b6bcb", "#d9730d", "#12875c", "#a23fb5", "#c62f3e", "#5c6b7a"];

// `range` may be wider than the metric's own, so that variants share an axis.
function histogram(bins, figures, range) {
  const [width, height, margin] = [280, 84, 6];
  const span = range[1] - range[0];
  const x = (value) => margin + (width - 2 * margin) * (span ? (value - range[0]) / span : 0.5);
  const step = (figures.max - figures.min) / bins.length;
  const tallest = Math.max(...bins);
  const bars = bins.map((episodes, i) => {
    const [from, to] = [figures.min + i * step, figures.min + (i + 1) * step];
    const tall = episodes && Math.max(1.5, ((height - 14) * episodes) / tallest);
    const wide = Math.max(x(to) - x(from) - 0.6, step ? 1 : 6);
    return svg("rect", { class: "bar", x: x(from), y: height - tall, width: wide, height: tall },
      svg("title", {}, `${count(episodes)} from ${figure(from)} to ${figure(to)}`));
  });
  const label = (text, at, y, anchor) => svg("text", { x: at, y, "text-anchor": anchor }, text);
  const mark = (name, anchor) => [
    svg("line", { class: "mark", x1: x(figures[name]), x2: x(figures[name]), y1: 11, y2: height }),
    label(name, Math.min(Math.max(x(figures[name]), 20), width - 20), 8, anchor),
  ];
  return svg("svg", { viewBox: `0 0 ${width} ${height + 16}`, role: "img" }, bars,
    svg("line", { class: "axis", x1: 0, x2: width, y1: height, y2: height }),
    step ? [...mark("p50", "end"), ...mark("p95", "start")] : [],
    label(figure(range[0]), margin, height + 13, "start"),
    label(figure(range[1]), width - margin, height + 13, "end"));
}

// A success rate and its interval, on an axis from `lowest` to 1.
function intervalBar(summary, lowest) {
  const x = (share) => 6 + (148 * (share - lowest)) / (1 - lowest);
  const [low, high] = summary.success_ci95;
  return svg("svg", { class: "interval", viewBox: "0 0 160 14", role: "img" },
    svg("line", { class: "axis", x1: 6, x2: 154, y1: 7, y2: 7 }),
    svg("line", { class: "span", x1: x(low), x2: x(high), y1: 7, y2: 7 }),
    svg("circle", { class: "bar", cx: x(summary.success_rate), cy: 7, r: 4 }));
}

// The trace's columns, gathered by the plot that each belongs to.
function plotGroups(columns) {
  const groups = new Map();
  columns.forEach((column, index) => {
    if (column.plot && index > 0) groups.set(column.plot, [...(groups.get(column.plot) ?? []), index]);
  });
  return [...groups];
}

// Draws into `container`, which has to be on the page already. The plots zoom together.
function drawFlight(container, columns, flight) {
  const graphs = [];
  const zoomAll = (from, to) => graphs.forEach((g) => g.updateOptions({ dateWindow: [from, to] }));
  const cards = plotGroups(columns).map(([title, indices]) => {
    const [plot, legend] = [html("div", { class: "plot" }), html("div", { class: "legend" })];
    container.append(html("div", { class: "card" }, html("h3", {}, title), legend, plot));
    return { indices: [0, ...indices], plot, legend };
  });
  for (const { indices, plot, legend } of cards) {
    const rows = flight.columns[0].map((_, at) => indices.map((index) => flight.columns[index][at]));
    graphs.push(new Dygraph(plot, rows, {
      labels: indices.map((index) => columns[index].name),
      labelsDiv: legend,
      legend: "always",
      colors: SERIES_COLOURS,
      strokeWidth: 1.5,
      gridLineColor: "#dde3ea",
      axisLineColor: "#9aa7b4",
      axisLabelFontSize: 11,
      xlabel: columns[0].name,
      yRangePad: 8,
      axes: { y: { axisLabelFormatter: figure, valueFormatter: figure } },
      zoomCallback: zoomAll,
    }));
  }
  return graphs;
}
