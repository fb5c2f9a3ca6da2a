// The study that report/html.c wrote into the page, unpacked.

const OUTCOME_COLOURS = { success: "#12875c", breach: "#c62f3e", missed: "#e07b12", timeout: "#7a5bc7", diverged: "#3d4854" };
const OUTCOMES = Object.keys(data.variants[0].outcomes);
const isSweep = data.axes.length > 0;
const isAlone = "episode" in data.variants[0];
const { mission, runs } = data.variants[0];

// Base64 of little-endian floats, as rows of `width`.
function unpack(packed, width) {
  const values = new Float32Array(Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)).buffer);
  return width ? sequence(values.length / width, (i) => values.subarray(i * width, (i + 1) * width)) : values;
}

// An episode's `values` are its starts and then its metrics, like a row of runs.csv. Its index is text.
const COLUMNS = [...data.starts, ...data.metrics];
const COST = data.starts.length + data.cost_metric;

const unpackEpisodes = ({ indices, rows }) => unpack(rows, COLUMNS.length + 3).map((row, i) =>
  ({ index: indices[i], outcome: OUTCOMES[row[0]], contact: row.subarray(1, 3), values: row.subarray(3) }));

// Its columns by name, and the numbers that pose its scene, row by row.
function unpackFlight(flight) {
  const rows = unpack(flight.rows, flight.width);
  const columns = data.trace.map(({ name }, i) => [name, Float32Array.from(rows, (row) => row[i])]);
  return { ...unpackEpisodes(flight.episode)[0], steps: flight.steps, columns: Object.fromEntries(columns),
    poses: rows.map((row) => row.subarray(data.trace.length)) };
}

const unpacked = new Map();

// Only the first variants of a sweep have one. Flights on a real autopilot have no scene or sample.
function detailOf(index) {
  const detail = data.details[index];
  if (detail && !unpacked.has(index)) {
    const { scene: { parts = {}, limits = {} } = {}, sample } = detail;
    unpacked.set(index, {
      ...detail, index, limits, summary: data.variants[index],
      scene: Object.fromEntries(Object.entries(parts).map(([name, values]) => [name, unpack(values)])),
      episodes: sample ? unpackEpisodes(sample.episodes) : [],
      worst: sample ? unpackEpisodes(sample.worst) : [],
      flights: detail.flights.map(unpackFlight),
      replay: (episode) => detail.replay.replaceAll(data.any_episode, episode),
    });
  }
  return unpacked.get(index);
}

const limitsOf = (detail, name) => (detail.limits[name] ?? []).filter((value) => value !== null);
const inGroups = (values = [], size) => sequence(values.length / size, (i) => values.slice(i * size, (i + 1) * size));

// Every variant in brief.
const VARIANTS = data.briefs.map(([outcomes, packed], index) => {
  const row = unpack(packed);
  const places = data.axes.map(({ values, stride }) => Math.floor(index / stride) % values.length);
  return {
    index, places, outcomes, rate: outcomes[0] / runs, isMet: row[2] > 0,
    interval: data.variants[index]?.success_ci95 ?? [row[0], row[1]],
    mean: row.subarray(3, 3 + data.metrics.length), p95: row.subarray(3 + data.metrics.length),
    labels: places.map((place, axis) => data.axes[axis].values[place]),
  };
});

const variantName = ({ labels }) => labels.map((value, axis) => `${data.axes[axis].key} = ${value}`).join(", ");
const intervalText = (interval) => interval.map((share) => percent(share, 10 * runs)).join(" to ");

// From along the carrier's curved track and to its left, to the carrier's frame.
function bent(along, left, curvature) {
  if (!curvature) return [along, left];
  const radius = 1 / curvature - left;
  return [radius * Math.sin(curvature * along), 1 / curvature - radius * Math.cos(curvature * along)];
}

// The hazard's [x, z] corners, with an endless tail cut off well behind the flight.
function hazardOutline({ outline, hazard }, flight) {
  const aft = Math.max(Math.min(extent(flight.columns.x_m)[0], 0) * 1.5 - 1000, -Math.PI / Math.abs(hazard[1]));
  return inGroups(outline, 2).flatMap(([x, z], i, corners) => {
    const [nextX, nextZ] = corners[(i + 1) % corners.length];
    const cut = x < aft !== nextX < aft ? [[aft, z + ((nextZ - z) * (aft - x)) / (nextX - x)]] : [];
    return x < aft ? cut : [[x, z], ...cut];
  });
}
