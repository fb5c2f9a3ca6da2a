// The page, section by section, from the data that report/html.c wrote into it.

const data = JSON.parse(document.getElementById("data").textContent);
const isSweep = "settings" in data.variants[0];

const valueText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const variantName = (variant) =>
  Object.entries(variant.settings).map(([key, value]) => `${key} = ${valueText(value)}`).join(", ");
const intervalText = (summary) =>
  summary.success_ci95.map((share) => percent(share, 10 * summary.runs)).join(" to ");
const outcomeTag = (name, text = name) => html("span", { class: `tag ${name}` }, text);
const allMet = (summary) => summary.requirements.every((requirement) => requirement.met);
const metTag = (met) => outcomeTag(met ? "success" : "breach", met ? "met" : "not met");

function header() {
  const first = data.variants[0];
  const size = "episode" in first ? `episode ${first.episode}` : `${count(first.runs)} episodes`;
  const variants = isSweep ? ` in each of ${data.variants.length} variants` : "";
  return html("header", {}, html("p", { class: "brand" }, `aerodock ${first.version}`),
    html("h1", {}, data.title),
    html("p", { class: "note" }, first.mission === "onboard" ? "As the companion computer saw it"
      : `Simulated ${first.mission}: ${size}${variants}, seed ${data.seed}`),
    html("p", { class: "note" }, data.choices));
}

function verdict(summary) {
  const outcomes = Object.entries(summary.outcomes);
  const alone = "episode" in summary && outcomes.find(([, episodes]) => episodes)[0];
  const headline = alone
    ? [html("strong", {}, alone)]
    : [html("strong", {}, percent(summary.success_rate, summary.runs)), " succeeded",
      html("p", { class: "note" }, `95% confidence interval ${intervalText(summary)} (Clopper-Pearson)`)];
  const shares = outcomes.filter(([, episodes]) => episodes).map(([name, episodes]) =>
    html("div", { class: name, style: `flex: ${(1000 * episodes) / summary.runs}`, title: name }));
  const counts = outcomes.map(([name, episodes]) =>
    html("div", { class: episodes ? "" : "none" }, html("b", {}, count(episodes)), outcomeTag(name)));
  const requirements = (summary.requirements ?? []).map(({ require, value, met }) =>
    html("p", {}, metTag(met), " ", html("code", {}, require), ` (it is ${value ?? "undefined"})`));
  return html("section", { class: "card verdict" }, html("div", {}, headline), requirements,
    !alone && html("div", { class: "shares" }, shares),
    !alone && html("div", { class: "counts" }, counts));
}

function comparison(selected) {
  const first = data.variants[0];
  const lowest = data.variants.reduce((low, variant) => Math.min(low, variant.success_ci95[0]), 1);
  const failures = Object.keys(first.first_failures)
    .filter((name) => data.variants.some((variant) => variant.outcomes[name]));
  const rows = data.variants.map((variant, index) => row([
    html("button", {}, String(index)), ...Object.values(variant.settings).map(valueText),
    html("b", {}, percent(variant.success_rate, variant.runs)), intervalText(variant),
    intervalBar(variant, lowest), ...(variant.requirements ? [metTag(allMet(variant))] : []),
    ...failures.map((name) => count(variant.outcomes[name])),
    ...data.metrics.map(({ name }) => figure(variant.metrics[name].mean)),
  ], { class: index === selected ? "choice chosen" : "choice", click: () => show(index) }));
  const head = ["variant", ...Object.keys(first.settings), "success", "95% interval",
    `${percent(lowest, first.runs)} to 100%`, ...(first.requirements ? ["required"] : []),
    ...failures, ...data.metrics.map(({ name }) => `mean ${name}`)];
  return section("Variants", "All flew from the same starts. Choose one to see it below.",
    table(head, rows));
}

function distribution(summary, detail, { name, help }, index) {
  const figures = summary.metrics[name];
  if (figures.mean === null) return null;
  const all = data.variants.map((v) => v.metrics[name]).filter((other) => other.mean !== null);
  const range = [Math.min(...all.map((f) => f.min)), Math.max(...all.map((f) => f.max))];
  const { bins, min_episode: least, max_episode: most } = detail.histograms[index];
  return html("div", { class: "card" }, html("h3", {}, name),
    html("p", { class: "note help" }, help), histogram(bins, figures, range),
    html("dl", { class: "figures" }, ["mean", "p50", "p95", "max"].map((key) =>
      html("div", {}, html("dt", {}, key), html("dd", {}, figure(figures[key]))))),
    html("p", { class: "note small" }, `Episodes: least ${least}, most ${most}`));
}

function distributions(summary, detail) {
  if (!summary.outcomes.success || summary.runs === 1) return null;
  return section("Distributions", `Over the ${count(summary.outcomes.success)} successful episodes.`,
    html("div", { class: "grid" },
      data.metrics.map((metric, index) => distribution(summary, detail, metric, index))));
}

function failures(summary, detail) {
  const failed = summary.runs - summary.outcomes.success;
  if (!failed || "episode" in summary) return null;
  const listed = failed > detail.failures.length
    ? `The first of each kind, of ${count(failed)}; runs.csv has them all. ` : "";
  return section("Failed episodes", `${listed}Each command flies one again, with its trace and plots.`,
    table(["episode", "outcome", "replay"], detail.failures.map(({ episode, outcome, replay }) =>
      row([String(episode), outcomeTag(outcome), command(replay)]))));
}

function facts(title, columns, values) {
  return html("div", { class: "card" }, html("h3", {}, title), html("dl", {}, columns.map(
    ({ name, help }, i) => html("div", { title: help }, html("dt", {}, name),
      html("dd", {}, figure(values[i]))))));
}

let graphs = [];

function showFlight(container, flights, chosen) {
  graphs.forEach((graph) => graph.destroy());
  const tabs = flights.map((flight) => html("button", {
    class: flight === chosen ? "chosen" : "", click: () => showFlight(container, flights, flight),
  }, `Episode ${flight.episode}: ${flight.outcome}`));
  const plots = html("div", { class: "grid wide" }, facts("Start", data.starts, chosen.start),
    facts("Result", data.metrics, chosen.metrics));
  container.replaceChildren(html("div", { class: "tabs" }, tabs), plots);
  graphs = drawFlight(plots, data.trace, chosen);
}

function show(index) {
  const [summary, detail] = [data.variants[index], data.details[index]];
  const flight = html("div", {});
  const hasFlights = detail?.flights.length > 0;
  const page = document.getElementById("report");
  page.replaceChildren();
  fill(page, {}, [
    header(), isSweep && comparison(index),
    isSweep && html("h2", {}, `Variant ${index}: ${variantName(summary)}`), verdict(summary),
    detail ? [distributions(summary, detail), failures(summary, detail)] : [],
    section("One flight", hasFlights ? "Drag across a plot to zoom in; double-click to zoom out."
      : `Add --variant ${index} and a new --out to the command below for its plots.`, flight),
    section("Run it again", null, html("div", { class: "card" }, command(data.rerun))),
  ]);
  if (hasFlights) showFlight(flight, detail.flights, detail.flights[0]);
}

document.title = `${data.title} · aerodock`;
show(0);
