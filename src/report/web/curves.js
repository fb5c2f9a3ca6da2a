// A training's page: what the command's --json prints, and the plots of its curve file.

const [names, ...rows] = data.curve.trim().split("\n").map((each) => each.split(","));
const curve = Object.fromEntries(names.map((name, i) => [name, rows.map((cells) => Number(cells[i] || NaN))]));
const { result } = data;

const inPercent = (shares) => shares.map((share) => 100 * share);

// Each of `series` is a name and its values.
function curvePlot(title, series, { y = {}, height = 250 } = {}) {
  const x = curve[names[0]];
  const lines = Object.entries(series).flatMap(([name, values], i) => [line(x, values, { name, ...seriesStyle(i) }),
    ...(x.length <= 40 ? [dots(x, values, { ...seriesStyle(i), size: 6 })] : [])]);
  return plot({ title, height, x: { label: label(names[0]), isTight: true, from: 0 }, y,
    layers: [...lines, marks({ x: "best_at" in result ? [result.best_at] : [], name: "the policy kept", colour: INK })] });
}

function policyPage() {
  const { validation, stability } = result;
  return [
    header(result.policy, `Trained for ${counted(result.updates, "update")} in ${result.precision}, seed ${result.seed}`),
    html("div", { class: "card verdict" },
      html("div", {}, html("strong", {}, percent(validation.success_rate, validation.runs)), " docked",
        note(`of ${count(validation.runs)} simulated validation flights. They chose this policy, so judge it on a run of its own.`)),
      html("dl", { class: "headline" }, fact("Breached", percent(validation.breach_rate, validation.runs)),
        fact("Mean time (s)", figure(validation.mean_time_s, 3)), fact("From update", count(result.best_at)),
        fact("Decrease condition", stability.holds ? "holds" : "fails"))),
    section("Flights", "Validation flights use the policy as it would fly. Training flights explore.", grid("halves",
      curvePlot("Outcomes (%)", { "docked in validation": inPercent(curve.success_rate), "breached in validation": inPercent(curve.breach_rate),
        "docked in training": inPercent(curve.training_success_rate) }, { y: { from: 0 } }),
      curvePlot("Return of a training flight", { return: curve.training_return }),
      curvePlot("Mean time to dock (s)", { validation: curve.time_s }), curvePlot("Cost that chooses the policy (s)", { validation: curve.cost_s }))),
    section("Learner", null, grid("halves", ["critic_loss", "actor_loss", "temperature", "entropy"].map((name) =>
      curvePlot(label(name), { [name]: curve[name] })))),
  ];
}

function detectorPage() {
  const scores = Object.entries(result.scores);
  const figures = { ap50: "AP50", ap50_95: "AP50-95", precision: "Precision", recall: "Recall" };
  return [
    header(result.model, `Trained for ${counted(result.steps, "step")}, seed ${result.seed}`, `Classes: ${result.classes.join(", ")}`),
    scores.length > 0 && section("Scores", "On images that training did not see.", table(["Set", "Images", "Objects", ...Object.values(figures)],
      scores.map(([name, score]) => row([label(name), count(score.images), count(score.objects),
        ...Object.keys(figures).map((key) => figure(score[key], 3))])))),
    section("Curve", "The loss of an image, averaged over about a hundred steps.",
      curvePlot("Training loss", { loss: curve.loss }, { y: { log: true }, height: 340 })),
  ];
}

document.title = `${result.policy ?? result.model} · aerodock`;
fill(document.getElementById("report"), {}, ["policy" in result ? policyPage() : detectorPage()]);
