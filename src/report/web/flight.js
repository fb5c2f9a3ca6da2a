// One flight: its replay, its path from the side and from above, and its plots against time.

const TIME_AXIS = { label: "Time (s)", isTight: true };
const SHRINKING = mission === "recovery" ? ["position_error_m", "velocity_error_mps"] : []; // on a log scale

function hazardAreas(scene, flight, axis) {
  const outline = hazardOutline(scene, flight);
  const [aft, fore] = extent(outline.map(([x]) => x));
  const [halfWidth, curvature] = scene.hazard;
  const side = (sign) => sequence(61, (i) => bent(aft + ((fore - aft) * i) / 60, sign * halfWidth, curvature));
  const corners = axis === 2 ? outline : [...side(1), ...side(-1).reverse()];
  const obstacles = inGroups(scene.obstacles, 7).map((each) => [0, axis].map((k, which) =>
    circle(1)[which].map((way) => each[k] + way * each[6] + (Math.sign(way) * each[3 + k]) / 2)));
  return [area(corners.map(([x]) => x), corners.map(([, y]) => y), { name: "hazard, projected", colour: LIMIT }),
    ...obstacles.map(([x, y]) => area(x, y, { name: "obstacle", colour: SERIES[5] }))];
}

// What surrounds a path, seen along y (axis 2 is up) or along z (axis 1 is up).
function surroundings(scene, flight, axis) {
  const [{ columns }, name] = [flight, `${"xyz"[axis]}_m`];
  if (mission === "recovery") {
    return [...hazardAreas(scene, flight, axis), dots([0], [0], { name: "carrier", colour: INK, size: 8 }),
      dots([columns.drogue_x_m[0]], [columns[`drogue_${name}`][0]], { name: "drogue", colour: SERIES[1], size: 8 })];
  }
  if (mission === "tracking") {
    const wanted = (key) => columns[key].map((value, i) => value + columns[`error_${key}`][i]);
    return [line(wanted("x_m"), wanted(name), { name: "to follow", colour: SERIES[1], dash: "5 4" })];
  }
  return [dots([0], [0], { name: "pad", colour: INK, size: 8 })];
}

// The carrier, the drogue and what is near them.
function nearCarrier(scene, { columns }, axis) {
  const [x, y] = ["x", "xyz"[axis]].map((name) => extent([0], columns[`drogue_${name}_m`]));
  const room = 1.2 * Math.max(scene.carrier[0], scene.hazard[0]);
  return [[x[0] - 2 * room, x[1] + room], [y[0] - room, y[1] + room]];
}

// Each of `flights` has a flight and its line's style.
const pathPlots = (scene, flights, isClose = false) => [[2, "the side", "Up (m)"], [1, "above", "Left (m)"]].map(([axis, view, up]) => {
  const labels = ["tracking", "onboard"].includes(mission) ? ["x (m)", `${"xyz"[axis]} (m)`] : ["Forward (m)", up];
  const ranges = isClose ? nearCarrier(scene, flights[0].flight, axis) : [];
  return plot({
    title: `${isClose ? "Final approach" : "Path"} from ${view}`, height: 280, isToScale: isClose || mission !== "recovery",
    x: { label: labels[0], range: ranges[0] }, y: { label: labels[1], range: ranges[1] },
    layers: [...surroundings(scene, flights[0].flight, axis),
      ...flights.map(({ flight: { columns }, ...style }) => line(columns.x_m, columns[`${"xyz"[axis]}_m`], style))],
  });
});

function timeSpec(title, columns, detail, flight) {
  const times = flight.columns.t_s;
  const limits = columns.flatMap(({ name }) => limitsOf(detail, name));
  return {
    title, x: TIME_AXIS, y: { log: SHRINKING.includes(columns[0].name) }, height: 220,
    layers: [...columns.map(({ name, help }, i) => line(times, flight.columns[name], { name, help, ...seriesStyle(i) })),
      marks({ y: limits, name: "limit" })],
  };
}

// Scales the other axis to the part that is shown, too.
function zoomed(spec, range) {
  if (!range) return spec;
  const shown = (layer) => (layer.valueAt ? layer.y.filter((_, i) => layer.x[i] >= range[0] && layer.x[i] <= range[1]) : []);
  return { ...spec, x: { ...spec.x, range }, layers: spec.layers.map((layer) => ({ ...layer, y: shown(layer) })) };
}

// A click moves the clock, and a drag gives `zoom` a range of times.
function tieToClock(card, clock, zoom) {
  const [cursor, band] = [html("div", { class: "cursor" }), html("div", { class: "cursor band", hidden: "" })];
  const lay = (node, from, to) => Object.assign(node.style, { translate: `${Math.min(from, to)}px ${card.frame.top}px`,
    width: `${Math.abs(to - from) + 1}px`, height: `${card.frame.bottom - card.frame.top}px` });
  const move = () => {
    const at = card.frame?.across(clock.time);
    cursor.hidden = !(at >= card.frame?.left && at <= card.frame.right);
    if (!cursor.hidden) lay(cursor, at, at);
  };
  const across = (event) => clamp(card.pointer(event).x, card.frame.left, card.frame.right);
  let from = null;
  const drop = () => ([from, band.hidden] = [null, true]);
  const release = (event) => {
    if (from === null) return;
    const times = extent([from, across(event)].map(card.frame.across.invert));
    if (Math.abs(across(event) - from) > 6) zoom(times);
    else clock.seek(times[0]);
    drop();
  };
  fill(card.firstChild, {
    pointerdown: (event) => (from = across(event)), pointerup: release, pointerleave: release, pointercancel: drop,
    pointermove: (event) => from !== null && ((band.hidden = false), lay(band, from, across(event))),
    dblclick: () => zoom(null),
  }, []);
  clock.addEventListener("tick", move);
  fill(card, { drawn: move }, [cursor, band]);
}

function timePlots(detail, flight, clock) {
  const groups = [...Map.groupBy(data.trace.filter((column) => column.plot), (column) => column.plot)];
  const isSteady = ([, columns]) => !columns.some(({ name }) => varies(flight.columns[name]));
  const specs = groups.filter((each) => !isSteady(each)).map(([title, columns]) => timeSpec(title, columns, detail, flight));
  const cards = specs.map((spec) => plot(spec));
  cards.forEach((card) => tieToClock(card, clock, (range) => cards.forEach((each, i) => each.show(zoomed(specs[i], range)))));
  const steady = groups.filter(isSteady).flatMap(([, columns]) => columns);
  return [grid("thirds", cards), steady.length > 0 && facts("Unchanged throughout", steady,
    steady.map(({ name }) => extent(flight.columns[name])[0]), (name) => name)];
}

const facts = (title, columns, values, nameOf = label) => columns.length > 0 && html("div", { class: "card" }, html("h3", {}, title),
  html("dl", {}, columns.map(({ name, help }, i) => fact(nameOf(name), figure(values[i]), help))));

// The same episode in each variant that has flights.
const firstFlights = () => data.details.flatMap(({ flights }, index) => flights.length === 0 ? [] : [{
  index, flight: detailOf(index).flights[0], scene: detailOf(index).scene, name: VARIANTS[index].labels.join(", "), ...seriesStyle(index),
}]);

function flightName(detail, flight, position) {
  const leading = VARIANTS.length > 1 ? "" : flight.outcome === "success" ? "typical " : "worst ";
  const role = isAlone || !detail.sample ? "" : position === 0 ? leading : "worst ";
  return [tag(flight.outcome, role + flight.outcome), ` episode ${flight.index}`];
}

// The sections "Replay" and "Flight".
function flightSections(detail) {
  const flights = detail.flights.filter(({ poses }) => poses.length > 0);
  if (flights.length === 0) return [];
  const [stage, plots] = [html("div", {}), html("div", { class: "stack" })];
  const choose = (position) => {
    const flight = flights[position];
    const clock = new Clock(flight.columns.t_s);
    const others = isSweep && position === 0 ? firstFlights().filter(({ index }) => index !== detail.index) : [];
    const thinning = flight.steps + 1 > flight.poses.length && detail.sample
      ? ` They show ${count(flight.poses.length)} of its ${count(flight.steps + 1)} states; trace.csv from its command has all.` : "";
    stage.replaceChildren(replay(detail, flight, clock, others));
    plots.replaceChildren();
    fill(plots, {}, [
      note(`Episode ${flight.index}. Click a plot to move the replay there, drag to zoom in, and double-click to zoom out.${thinning}`),
      grid("halves", (mission === "recovery" ? [false, true] : [false])
        .map((isClose) => pathPlots(detail.scene, [{ flight, name: "UAV" }], isClose))),
      timePlots(detail, flight, clock),
      grid("halves", facts("Start", data.starts, flight.values), facts("Result", data.metrics, flight.values.subarray(data.starts.length))),
      !isAlone && html("div", { class: "card" }, command(detail.replay(flight.index)))]);
    clock.seek(clock.end);
  };
  choose(0);
  return [section("Replay", null, flights.length > 1 && tabs(flights.map((flight, i) => flightName(detail, flight, i)), choose), stage),
    section("Flight", null, plots)];
}
