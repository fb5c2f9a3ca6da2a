// A sweep's variants, side by side and on top of each other.

const LISTED_VARIANTS = 200, MOST_LINES = 16;
const hasRequirements = "requirements" in data.variants[0];

// What can be read off each variant.
const MEASURES = [
  { name: "Success rate (%)", of: ({ rate }) => 100 * rate, text: ({ rate }) => percent(rate, runs) },
  ...data.metrics.flatMap(({ name }, i) => ["mean", "p95"].map((key) =>
    ({ name: `${label(name)}, ${key}`, of: (variant) => variant[key][i], text: (variant) => figure(variant[key][i], 3) }))),
];

function sweepVerdict() {
  const ranked = VARIANTS.toSorted((a, b) => b.rate - a.rate);
  const [best, worst] = [ranked[0], ranked.at(-1)];
  const end = (name, variant) => fact(name, [percent(variant.rate, runs),
    html("small", {}, `${intervalText(variant.interval)} with 95% confidence`),
    best.rate > worst.rate && html("small", {}, variantName(variant))]);
  const passed = VARIANTS.filter(({ isMet, rate }) => (hasRequirements ? isMet : rate === 1)).length;
  const required = data.variants[0].requirements?.map(({ require }) => html("p", {}, html("code", {}, require)));
  return html("div", { class: "card verdict" },
    html("div", {}, html("strong", {}, `${count(passed)} of ${count(VARIANTS.length)}`),
      hasRequirements ? " variants met" : " variants had no failure", required),
    html("dl", { class: "headline" }, best.rate > worst.rate ? [end("Best", best), end("Worst", worst)] : end("Each", best)));
}

function variantTable(selected, choose) {
  const failures = OUTCOMES.flatMap((name, i) => (i > 0 && VARIANTS.some(({ outcomes }) => outcomes[i]) ? [[name, i]] : []));
  const from = selected - (selected % LISTED_VARIANTS);
  const rows = VARIANTS.slice(from, from + LISTED_VARIANTS).map((variant) => row([
    html("button", { "aria-pressed": variant.index === selected }, String(variant.index)), ...variant.labels,
    html("b", {}, percent(variant.rate, runs)), intervalText(variant.interval), ...(hasRequirements ? [metTag(variant.isMet)] : []),
    ...failures.map(([, i]) => count(variant.outcomes[i])), ...Array.from(variant.mean, (mean) => figure(mean)),
  ], { class: "choice", click: () => choose(variant.index) }));
  return table(["Variant", ...data.axes.map(({ key }) => key), "Success", "95% interval", ...(hasRequirements ? ["Required"] : []),
    ...failures.map(([name]) => name), ...data.metrics.map(({ name }) => `mean ${name}`)], rows);
}

// The variants that differ from `selected` only along these axes.
const slice = (selected, axes) => VARIANTS.filter(({ places }) =>
  places.every((place, axis) => axes.includes(axis) || place === VARIANTS[selected].places[axis]));

const describeVariant = (variant, measure) => [variantName(variant), `${measure.name}: ${measure.text(variant)}`,
  measure === MEASURES[0] ? `95% interval ${intervalText(variant.interval)}` : []].flat().join("\n");

// From dark red through pale yellow to dark blue, which colour-blind readers can follow too.
function mapColour(goodness) {
  const stops = [[165, 15, 38], [240, 125, 70], [253, 235, 175], [130, 185, 215], [20, 90, 165]];
  const at = clamp(goodness, 0, 1) * 3.999;
  const [from, to] = stops.slice(Math.floor(at));
  return { colour: `rgb(${from.map((value, i) => Math.round(value + (to[i] - value) * (at % 1)))})`,
    ink: Math.abs(goodness - 0.5) > 0.32 ? "white" : INK };
}

function envelopeSpec({ selected, axes: [across, up], measure, choose }) {
  const variants = slice(selected, [across, up]);
  const [least, most] = extent(variants.map(measure.of));
  const [bad, good] = measure === MEASURES[0] ? [Math.min(least, 90), 100] : /clearance/.test(measure.name) ? [least, most] : [most, least];
  const shade = (value) => (Number.isFinite(value) ? mapColour(bad === good ? 1 : (value - bad) / (good - bad)) : { colour: GRID, ink: INK });
  const cell = ({ places }) => ({ x: [places[across] - 0.5, places[across] + 0.5], y: [places[up] - 0.495, places[up] + 0.495] });
  const [x, y] = [across, up].map((axis) => [-0.44, 0.44].map((side) => VARIANTS[selected].places[axis] + side));
  return {
    title: `Envelope: ${measure.name}`, height: 360,
    x: { label: data.axes[across].key, names: data.axes[across].values }, y: { label: data.axes[up].key, names: data.axes[up].values },
    layers: [boxes(variants.map((variant) => ({ ...cell(variant), ...shade(measure.of(variant)), label: measure.text(variant),
      words: describeVariant(variant, measure), pick: () => choose(variant.index) }))),
    ...sequence(5, (i) => bad + ((good - bad) * i) / 4).map((value) => boxes([], { name: figure(value, 3), ...shade(value) })),
    area([x[0], x[1], x[1], x[0]], [y[0], y[0], y[1], y[1]], { colour: shade(measure.of(VARIANTS[selected])).ink, fill: 0 })],
  };
}

// A measure against one key, with a line for each value of another.
function trendSpec({ selected, axes: [across, other], measure, choose }) {
  const { key, values } = data.axes[across];
  const isNumeric = values.every((value) => Number.isFinite(Number(value || NaN)));
  const at = ({ places }) => (isNumeric ? Number(values[places[across]]) : places[across]);
  const hasLines = data.axes[other]?.values.length <= MOST_LINES;
  const series = Map.groupBy(slice(selected, hasLines ? [across, other] : [across]), ({ labels }) => labels[other]);
  return {
    title: measure === MEASURES[0] ? "Success rate (%), with 95% intervals" : measure.name, height: 360,
    x: { label: key, names: isNumeric ? null : values },
    layers: [...series].flatMap(([value, unsorted], i) => {
      const variants = unsorted.toSorted((a, b) => at(a) - at(b));
      const [x, y, style] = [variants.map(at), variants.map(measure.of), seriesStyle(i)];
      const ends = [0, 1].map((end) => variants.map(({ interval }) => 100 * interval[end]));
      return [...(measure === MEASURES[0] ? [whiskers(x, ...ends, style.colour, 4 * (i - (series.size - 1) / 2))] : []),
        line(x, y, { ...style, name: value !== undefined && `${data.axes[other].key} = ${value}` }),
        dots(x, y, { ...style, size: 7, describe: (k) => describeVariant(variants[k], measure), pick: (k) => choose(variants[k].index) })];
    }),
  };
}

function cumulativeSpec(metric) {
  const sampled = data.details.slice(0, MOST_LINES).map((_, index) => detailOf(index));
  return {
    title: `Share of successes below a value${VARIANTS.length > MOST_LINES ? `, first ${MOST_LINES} variants` : ""}`, height: 280,
    x: { label: label(data.metrics[metric].name), isTight: true }, y: { suffix: "%", from: 0 },
    layers: sampled.map(({ episodes, index }) => {
      const values = episodes.filter(({ outcome }) => outcome === "success")
        .map((episode) => episode.values[data.starts.length + metric]).filter(Number.isFinite).sort((a, b) => a - b);
      return line(values, values.map((_, i) => (100 * (i + 1)) / values.length), { name: VARIANTS[index].labels.join(", "), ...seriesStyle(index) });
    }),
  };
}

const overlaySpec = ({ name, help }) => ({
  title: `${name}: ${help}`, height: 280, x: TIME_AXIS, y: { log: SHRINKING.includes(name) },
  layers: firstFlights().map(({ flight, ...style }) => line(flight.columns.t_s, flight.columns[name], style)),
});

// A plot that a menu under it redraws.
function plotWithMenu(name, options, first, specOf) {
  const card = plot(specOf(first), html("div", { class: "menus" }, menu(name, options, first, (i) => card.show(specOf(i)))));
  return card;
}

function overlays() {
  const columns = data.trace.filter((column) => column.plot);
  const first = Math.max(columns.findIndex(({ name }) => name === Object.keys(GAUGES)[0]), 0);
  const flights = firstFlights();
  return section("Overlays", `Flights are episode ${flights[0].flight.index} of ${flights.length < VARIANTS.length
    ? `the first ${flights.length} variants` : "each variant"}, by ${data.axes.map(({ key }) => key).join(", ")}.`,
  grid("halves", pathPlots(flights[0].scene, flights),
    plotWithMenu("Column", columns.map(({ name }) => name), first, (i) => overlaySpec(columns[i])),
    runs > 1 && plotWithMenu("Metric", data.metrics.map(({ name }) => label(name)), data.cost_metric, cumulativeSpec)));
}

// `choose` gets the variant to show in full.
function comparison(choose) {
  const longest = sequence(data.axes.length).sort((a, b) => data.axes[b].values.length - data.axes[a].values.length);
  const view = { selected: 0, axes: longest.slice(0, 2), choose: (index) => (redraw({ selected: index }), choose(index)) };
  const showsCost = data.axes.length === 1 || !varies(VARIANTS.map(({ rate }) => rate));
  const measures = [MEASURES[0], MEASURES[showsCost ? 1 + 2 * data.cost_metric : 0]];
  const specs = [data.axes.length > 1 ? envelopeSpec : trendSpec, trendSpec].map((specOf, i) => () => specOf({ ...view, measure: measures[i] }));
  const cards = specs.map((spec, i) => plotWithMenu("Show", MEASURES.map(({ name }) => name), MEASURES.indexOf(measures[i]),
    (chosen) => ((measures[i] = MEASURES[chosen]), spec())));
  const [list, keys] = [html("div", {}), html("div", { class: "menus" })];
  const swapIn = (which, axis) => view.axes.map((old, i) => (i === which ? axis : old === axis ? view.axes[which] : old));
  const redraw = (changes) => {
    Object.assign(view, changes);
    cards.forEach((card, i) => card.show(specs[i]()));
    const scrolled = list.firstChild?.scrollTop;
    list.replaceChildren(variantTable(view.selected, view.choose));
    list.firstChild.scrollTop = scrolled;
    keys.replaceChildren(...view.axes.map((axis, i) => menu(["First key", "Second key"][i], data.axes.map(({ key }) => key), axis,
      (chosen) => redraw({ axes: swapIn(i, chosen) }))));
  };
  redraw({});
  const held = data.axes.length > 2 ? " The plots hold the other keys at its values." : "";
  const part = VARIANTS.length > LISTED_VARIANTS ? ` The table lists the ${LISTED_VARIANTS} around it.` : "";
  return section("Variants", `All met the same random draws. Click one to see it in full below.${held}${part}`,
    html("div", { class: "stack" }, data.axes.length > 1 && keys, grid("halves", cards), list));
}
