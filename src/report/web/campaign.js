// One campaign: its verdict, and what its episodes show together.

const metTag = (isMet) => tag(isMet ? "success" : "breach", isMet ? "met" : "not met");

const requirementLines = (summary) => (summary.requirements ?? []).map(({ require, value, met }) =>
  html("p", {}, metTag(met), " ", html("code", {}, require), ` (it is ${value === null ? "undefined" : figure(value, 7)})`));

function headlineFigures(summary, detail) {
  const shown = data.metrics.slice(0, 3).filter(({ name }) => summary?.metrics[name].mean != null);
  return shown.length > 0 && html("dl", { class: "headline" }, shown.map(({ name, help }) => {
    const { p50, p95 } = summary.metrics[name];
    const limit = detail.limits[name]?.[1];
    return fact(label(name), [figure(p50, 3),
      html("small", {}, `median; p95 ${figure(p95, 3)}${limit ? `, limit ${figure(limit, 3)}` : ""}`)], help);
  }));
}

function verdict({ index, outcomes, rate, interval }) {
  const summary = data.variants[index];
  const requirements = summary ? requirementLines(summary) : [];
  if (isAlone) {
    const [outcome, flight] = [OUTCOMES[outcomes.findIndex(Boolean)], detailOf(index)?.flights[0]];
    return html("div", { class: "card verdict" }, html("div", {}, html("strong", { class: outcome }, outcome), requirements),
      flight && html("dl", { class: "headline" }, data.metrics.slice(0, 3).map(({ name, help }, i) =>
        fact(label(name), figure(flight.values[data.starts.length + i], 3), help))));
  }
  const seen = OUTCOMES.map((name, i) => [name, outcomes[i]]).filter(([, episodes]) => episodes);
  return html("div", { class: "card verdict" },
    html("div", {}, html("strong", {}, percent(rate, runs)), " succeeded",
      html("p", {}, html("b", {}, intervalText(interval)), html("span", { class: "note", title: "Clopper-Pearson" }, " with 95% confidence")),
      requirements),
    headlineFigures(summary, detailOf(index)),
    html("div", { class: "outcomes" },
      html("div", { class: "shares" }, seen.map(([name, episodes]) => html("div", { class: name, style: `flex: ${(1000 * episodes) / runs}` }))),
      html("p", {}, OUTCOMES.map((name, i) => html("span", { class: outcomes[i] ? "" : "none" }, tag(name), ` ${count(outcomes[i])}`)))));
}

// A layer for each outcome, with failures on top. `pick` gets the episode that is clicked.
function episodeDots(episodes, x, y, pick) {
  return OUTCOMES.flatMap((outcome) => {
    const some = episodes.filter((episode) => episode.outcome === outcome && Number.isFinite(x(episode) + y(episode)));
    return some.length === 0 ? [] : dots(some.map(x), some.map(y), {
      name: outcome, colour: OUTCOME_COLOURS[outcome], size: some.length > 300 ? 3.5 : 6, opacity: some.length > 300 ? 0.6 : 0.85,
      describe: (i) => `Episode ${some[i].index}: ${outcome}\n${figure(x(some[i]))}, ${figure(y(some[i]))}`,
      pick: (i) => pick(some[i]),
    });
  });
}

function sampleNote({ sample, episodes }) {
  if (sample.fair_count === runs) return `From all ${count(runs)} episodes.`;
  const later = episodes.length - sample.fair_count;
  return `Dots are the first ${count(sample.fair_count)} of ${count(runs)} episodes${later ? `, and the next ${counted(later, "failure")}` : ""}.`;
}

function contactPlot(detail, pick) {
  const arrived = detail.episodes.filter(({ contact }) => Number.isFinite(contact[0]));
  if (arrived.length === 0) return null;
  const fair = arrived.filter(({ index }) => Number(index) < detail.sample.fair_count).map(({ contact }) => Math.hypot(...contact));
  const radius = fair.sort((a, b) => a - b)[Math.ceil(0.95 * fair.length) - 1];
  const isLanding = mission === "landing";
  const [left, other] = isLanding ? [1, 0] : [0, 1];
  return plot({
    title: isLanding ? "Touchdowns, from above the pad" : "Arrivals, from behind the drogue", height: 400, isToScale: true,
    x: { label: "Left (m)", isReversed: true }, y: { label: isLanding ? "Forward (m)" : "Up (m)" },
    layers: [...episodeDots(arrived, ({ contact }) => contact[left], ({ contact }) => contact[other], pick),
      area(...circle(detail.scene.contact_radius[0]), { name: "limit", colour: LIMIT, fill: 0, dash: "4 4", isFramed: true }),
      ...(radius ? [area(...circle(radius), { name: `95% within ${figure(radius, 2)} m`, colour: INK, fill: 0 })] : [])],
  });
}

// The starts that vary, with those first that tell most about the outcome, or else about the cost.
function tellingStarts({ sample, episodes, summary }) {
  const failed = 1 - summary.success_rate;
  const byOutcome = ({ outcomes }) => sum(outcomes.map((bin) => (sum(bin) ? (sum(bin) - bin[0] - failed * sum(bin)) ** 2 / sum(bin) : 0)));
  const byCost = ({ low, high }, k) => sum([...Map.groupBy(episodes.filter(({ values }) => Number.isFinite(values[COST])),
    ({ values }) => Math.floor((7.999 * (values[k] - low)) / (high - low))).values()]
    .map((some) => sum(some.map(({ values }) => values[COST])) ** 2 / some.length));
  return sample.bins.map((bins, k) => ({ ...bins, k })).filter(({ low, high }) => low < high)
    .map((bins) => ({ ...bins, score: failed > 0 && failed < 1 ? byOutcome(bins) : byCost(bins, bins.k) }))
    .sort((a, b) => b.score - a.score);
}

function explorer(detail, starts, pick) {
  const hasFailures = detail.summary.success_rate < 1;
  const chosen = [starts[0]?.k ?? COST, hasFailures && starts.length > 1 ? starts[1].k : COST];
  const names = COLUMNS.map(({ name }) => label(name));
  const spec = () => ({
    title: "Episodes by outcome", height: 360, x: { label: names[chosen[0]] }, y: { label: names[chosen[1]] },
    layers: episodeDots(detail.episodes, ...chosen.map((k) => ({ values }) => values[k]), pick),
  });
  const card = plot(spec(), html("div", { class: "menus" }, ["Across", "Up"].map((name, axis) =>
    menu(name, names, chosen[axis], (k) => ((chosen[axis] = k), card.show(spec()))))));
  return card;
}

function failureBars({ low, high, outcomes, k }, tallest) {
  const edge = (i) => low + ((high - low) * i) / outcomes.length;
  const share = (bin, upTo) => (100 * sum(bin.slice(1, upTo))) / (sum(bin) || 1);
  return plot({
    title: label(data.starts[k].name), height: 200, y: { label: "Failed", suffix: "%", from: 0, range: [0, tallest] },
    layers: OUTCOMES.flatMap((name, o) => o === 0 || !outcomes.some((bin) => bin[o]) ? [] : boxes(outcomes.map((bin, i) => ({
      x: [edge(i), edge(i + 1)], y: [share(bin, o), share(bin, o + 1)],
      words: `${name}: ${count(bin[o])} of ${count(sum(bin))}\nfrom ${figure(edge(i))} to ${figure(edge(i + 1))}`,
    })), { name, colour: OUTCOME_COLOURS[name] })),
  });
}

// The sections "Scatter" and "Starts".
function sampleSections(detail) {
  if (!detail.sample || runs === 1) return [];
  const picked = html("div", { class: "card picked", hidden: "" });
  const pick = ({ index, outcome }) => {
    picked.replaceChildren(html("p", {}, tag(outcome), ` episode ${index}`), command(detail.replay(index)));
    picked.hidden = false;
    picked.scrollIntoView({ block: "nearest" });
  };
  const starts = tellingStarts(detail);
  const hasFailures = detail.summary.success_rate < 1;
  const tallest = extent(starts.flatMap(({ outcomes }) => outcomes.map((bin) => 100 * (1 - bin[0] / sum(bin)))))[1];
  const costDots = ({ k }) => plot({ title: label(data.starts[k].name), height: 200, y: { label: label(COLUMNS[COST].name) },
    layers: episodeDots(detail.episodes, ({ values }) => values[k], ({ values }) => values[COST], pick)
      .map((layer) => ({ ...layer, name: null })) });
  return [
    section("Scatter", `${sampleNote(detail)} Click a dot for the command that replays it.`,
      html("div", { class: "stack" }, grid("halves", contactPlot(detail, pick), explorer(detail, starts, pick)), picked)),
    starts.length > 0 && section("Starts", hasFailures
      ? `The share that failed, of all ${count(runs)} episodes, against each start condition. The most telling comes first.`
      : `No episode failed, so these show ${COLUMNS[COST].name} against each start condition. The most telling comes first.`,
    grid("quarters", starts.map((bins) => (hasFailures ? failureBars(bins, tallest) : costDots(bins))))),
  ];
}

function histogram(detail, { name, help }, bins) {
  const figures = detail.summary.metrics[name];
  const edge = (i) => figures.min + ((figures.max - figures.min) * i) / bins.length;
  const isNear = (limit) => Math.abs(limit - figures.p50) < 3 * (figures.max - figures.min);
  const bars = bins.map((episodes, i) => ({ x: [edge(i), edge(i + 1)], y: [0, episodes],
    words: `${count(episodes)} from ${figure(edge(i))} to ${figure(edge(i + 1))}` }));
  return plot({ title: label(name), height: 180, y: { from: 0 }, x: {},
    layers: [boxes(bars), marks({ x: [figures.p95], name: "p95", colour: INK }),
      marks({ x: limitsOf(detail, name).filter(isNear), name: "limit" })] },
  html("dl", { class: "figures" }, ["mean", "p50", "p95", "max"].map((key) => fact(key, figure(figures[key], 3)))), note(help));
}

function distributions(detail) {
  const { outcomes, metrics } = detail.summary;
  if (outcomes.success < 2) return null;
  const isSpread = ({ name }) => metrics[name].min < metrics[name].max;
  const same = data.metrics.filter((metric) => !isSpread(metric));
  return section("Distributions", `Over all ${count(outcomes.success)} successful episodes.`, html("div", { class: "stack" },
    grid("quarters", data.metrics.map((metric, i) => isSpread(metric) && histogram(detail, metric, detail.histograms[i]))),
    facts("The same in all", same, same.map(({ name }) => metrics[name].min))));
}

function worstRow(detail, { index, outcome, values }, shown) {
  const cell = ({ name }, i) => {
    const [value, [low, high] = []] = [values[data.starts.length + i], detail.limits[name]];
    return html("span", { class: value < (low ?? NaN) || value > (high ?? NaN) ? "beyond" : "" }, figure(value, 3));
  };
  return row([String(index), tag(outcome), ...shown.map(cell), command(detail.replay(index))]);
}

function worstEpisodes(detail) {
  if (isAlone) return null;
  const listed = Object.entries(detail.summary.first_failures)
    .flatMap(([outcome, indices]) => indices.map((index) => ({ index, outcome })));
  const episodes = detail.sample ? detail.worst.toSorted((a, b) => (a.outcome === "success") - (b.outcome === "success")) : listed;
  const shown = detail.sample ? data.metrics.slice(0, 3) : [];
  const order = detail.sample ? `Of all ${count(runs)}: each kind of failure by ${data.metrics[data.miss_metric].name}, `
    + `then successes by ${COLUMNS[COST].name}. ` : "";
  return episodes.length > 0 && section("Worst episodes", `${order}Each command flies one again, with its own trace and report.`,
    table(["Episode", "Outcome", ...shown.map(({ name }) => label(name)), "Replay"],
      episodes.map((episode) => worstRow(detail, episode, shown))));
}
