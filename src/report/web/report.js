// report.html, section by section.

function subtitle() {
  if (mission === "onboard") return "As the companion computer saw it";
  const size = isAlone ? `episode ${detailOf(0).flights[0].index}` : counted(runs, "episode");
  return `Simulated ${mission}: ${size}${isSweep ? ` in each of ${counted(VARIANTS.length, "variant")}` : ""}, seed ${data.seed}`;
}

const rerun = () => section("Run it again", null, html("div", { class: "card stack" }, command(data.rerun),
  data.scenario && html("details", {}, html("summary", {}, "Every setting"), html("pre", {}, data.scenario))));

const page = document.getElementById("report");
const [chosenPart, contents] = [html("div", {}), html("nav", {})];

function showVariant(index) {
  const detail = detailOf(index);
  chosenPart.replaceChildren();
  fill(chosenPart, {}, [
    isSweep && section(`Variant ${index}`, variantName(VARIANTS[index]), verdict(VARIANTS[index])),
    !detail?.flights.length && isSweep && html("div", { class: "card stack missing" },
      note("Only a sweep's first variants keep their flights. This gives the variant a full report:"),
      command(`${data.rerun} --variant ${index} --out variant-${index}`)),
    detail && [flightSections(detail), sampleSections(detail), distributions(detail), worstEpisodes(detail)],
  ]);
  contents.replaceChildren(...Array.from(page.querySelectorAll("section"), (each) =>
    html("button", { click: () => each.scrollIntoView() }, each.getAttribute("aria-label"))));
}

const [scenarioName, options] = data.title.split(/ (--.*)/s);
document.title = `${scenarioName} · aerodock`;
fill(page, {}, [header(scenarioName, options && html("code", {}, options), [subtitle(), data.choices].filter(Boolean).join(" · ")),
  isSweep ? sweepVerdict() : verdict(VARIANTS[0]), contents,
  isSweep && [comparison(showVariant), overlays()], chosenPart, rerun()]);
showVariant(0);
