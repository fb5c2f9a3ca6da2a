// The 3D replay: its camera, and the controls under it.

const SKY = 0x111c2b;
const VIEWS = ["Follow", "Close-up", "Whole flight"];
const SPEEDS = [0.25, 1, 4, 16];
const exists = (point) => Number.isFinite(point.x + point.y + point.z);

// The time that a flight's replay and plots share.
class Clock extends EventTarget {
  constructor(times) {
    super();
    this.times = times;
    [this.start, this.end] = [times[0], times.at(-1)];
    this.time = this.end;
  }

  seek(time) {
    this.time = clamp(time, this.start, this.end);
    this.dispatchEvent(new Event("tick"));
  }

  get moment() {
    const { times, time } = this;
    const row = indexAt(times, time);
    const next = time > times[row] ? row + 1 : row;
    return { time, row, next, share: next > row ? (time - times[row]) / (times[next] - times[row]) : 0 };
  }
}

// Browsers allow few WebGL contexts, so every flight is shown in this one. Null without WebGL.
const theatre = (() => {
  const canvas = html("canvas", { tabindex: 0, role: "img", "aria-label": "3D replay" });
  const context = canvas.getContext("webgl", { antialias: true, preserveDrawingBuffer: true });
  if (!context) return null;
  const renderer = new THREE.WebGLRenderer({ canvas, context });
  const camera = new THREE.PerspectiveCamera(35);
  camera.up.set(0, 0, 1);
  const controls = new THREE.OrbitControls(camera, canvas);
  // Until the replay is clicked, the wheel scrolls the page.
  Object.assign(controls, { enableZoom: false, enablePan: false, enableKeys: false });
  fill(canvas, { pointerdown: () => (controls.enableZoom = true), blur: () => (controls.enableZoom = false) }, []);
  const self = { canvas, renderer, camera, controls, scene: new THREE.Scene(), draw: () => {} };
  // However many changes come in a frame, it is drawn once.
  let request = 0;
  self.redraw = () => (request ||= requestAnimationFrame(() => ((request = 0), self.draw())));
  controls.addEventListener("change", self.redraw);
  new ResizeObserver(self.redraw).observe(canvas);
  return self;
})();

function enclosing(spheres) {
  const known = spheres.filter(({ center }) => exists(center));
  const box = known.reduce((all, each) => all.union(each.getBoundingBox(new THREE.Box3())), new THREE.Box3());
  const centre = box.getCenter(vector());
  return sphere(centre, extent([0.01], known.map(({ center, radius }) => center.distanceTo(centre) + radius))[1]);
}

// The whole path, faint, and over it the part already flown.
function trail({ points, colour }) {
  const rows = sequence(points.length).filter((i) => exists(points[i]));
  const known = rows.map((i) => points[i]);
  if (known.length < 2) return { lines: [], show: () => {} };
  const bold = boldLine(known, colour, 2.5);
  return { lines: [faintLine(known, colour, 0.35), bold], show: ({ row }) => (bold.geometry.maxInstancedCount = indexAt(rows, row)) };
}

function setScene(objects) {
  theatre.scene.traverse(({ geometry, material }) => [geometry, material?.map, material].forEach((each) => each?.dispose()));
  const [sun, sky] = [new THREE.DirectionalLight(0xffffff, 0.55), new THREE.HemisphereLight(0xffffff, 0x2a3a52, 0.7)];
  sun.position.set(0.4, -0.6, 1);
  sky.position.set(0, 0, 1);
  theatre.scene = new THREE.Scene().add(sun, sky, ...objects);
  theatre.scene.background = new THREE.Color(SKY);
}

// Keeps `subject` in the frame, from the direction and at the zoom that the user has chosen.
function aim(subject, width, height) {
  const { camera, controls } = theatre;
  const fitting = (3.5 * subject.radius) / Math.min(width / height, 1.15);
  const offset = camera.position.clone().sub(controls.target).multiplyScalar(fitting / theatre.fitting);
  theatre.fitting = fitting;
  controls.target.copy(subject.center);
  camera.position.copy(subject.center).add(offset);
  camera.lookAt(subject.center);
  Object.assign(camera, { aspect: width / height, near: offset.length() / 20, far: offset.length() * 3000 });
  camera.updateProjectionMatrix();
}

function render(subject) {
  const { canvas, renderer, scene, camera } = theatre;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  if (!width || !height) return;
  const ratio = Math.min(devicePixelRatio, 2);
  if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
    renderer.setDrawingBufferSize(width, height, ratio);
  }
  aim(subject, width, height);
  scene.traverse((object) => {
    object.material?.resolution?.set(width, height);
    if (object.isSprite) object.scale.set(76 / height, 38 / height, 1);
  });
  renderer.render(scene, camera);
}

// Returns the function that changes the view. `others` are more paths to show.
function present(stage, clock, others) {
  const trails = stage.paths.map(trail);
  const ghosts = others.map(({ points, colour }) => faintLine(points.filter(exists), new THREE.Color(colour).offsetHSL(0, 0, 0.2), 0.9));
  setScene([...stage.objects, ...trails.flatMap(({ lines }) => lines), ...ghosts]);
  const whole = [...stage.paths, ...others].flatMap(({ points }) => points.map((point) => sphere(point, 0)));
  const everything = enclosing([...whole, ...stage.pose(clock.moment)]);
  let view = 0;
  theatre.draw = () => {
    const spheres = stage.pose(clock.moment);
    trails.forEach(({ show }) => show(clock.moment));
    render([enclosing(spheres), exists(spheres[0].center) ? spheres[0] : everything, everything][view]);
    theatre.canvas.dataset.time = clock.time.toFixed(2); // for tests to wait on
  };
  const look = (chosen) => {
    view = chosen;
    theatre.fitting = 1;
    theatre.camera.position.copy(theatre.controls.target).add(stage.from.clone().normalize());
    theatre.redraw();
  };
  clock.addEventListener("tick", theatre.redraw);
  look(0);
  return look;
}

// The names in a help text such as "0 rendezvous, 1 align".
function namedValues(help) {
  const named = [...help.matchAll(/(?:^|[:,] )(\d+) ([^,]+)/g)];
  return named.length > 1 ? Object.fromEntries(named.map(([, value, name]) => [value, name])) : null;
}

const GAUGES = {
  recovery: { position_error_m: "To the drogue (m)", velocity_error_mps: "Relative speed (m/s)", clearance_m: "Clearance (m)" },
  tracking: { z_m: "Height (m)", error_z_m: "Height error (m)", throttle: "Throttle", disturbance_n: "Disturbance (N)" },
}[mission] ?? { z_m: "Above the pad (m)", vz_mps: "Climb (m/s)", phase: "Phase", duty: "Duty" };

// Each of a fleet's UAVs has its phase last in its pose.
function gauges(scene, flight, clock) {
  const fleet = scene.pads?.length > 2 ? sequence(scene.pads.length / 2) : [];
  const shown = Object.keys(GAUGES).flatMap((key) => data.trace.filter(({ name }) => name === key));
  const list = html("dl", { class: "gauges" });
  clock.addEventListener("tick", () => list.replaceChildren(...shown.flatMap(({ name, help }) => {
    const [{ row }, names] = [clock.moment, namedValues(help)];
    const value = flight.columns[name][row];
    if (name === "phase" && fleet.length > 0) return fleet.map((k) => fact(`UAV ${k + 1}`, names[flight.poses[row][8 * k + 7]]));
    return fact(GAUGES[name], names?.[value] ?? (Number.isFinite(value) ? value.toFixed(2).replace(/^-(?=0\.00)/, "") : "–"));
  })));
  return list;
}

function transport(clock) {
  let [speed, request] = [clock.end - clock.start > 20 ? 2 : 1, 0];
  const pause = () => {
    cancelAnimationFrame(request);
    [request, button.textContent] = [0, "Play"];
  };
  const advance = (before) => (request = requestAnimationFrame((now) => {
    clock.seek(clock.time + ((now - (before ?? now)) / 1000) * SPEEDS[speed]);
    if (clock.time < clock.end && button.isConnected) advance(now);
    else pause();
  }));
  const play = () => {
    if (clock.time >= clock.end) clock.seek(clock.start);
    button.textContent = "Pause";
    advance();
  };
  const button = html("button", { class: "play", click: () => (request ? pause() : play()) }, "Play");
  const slider = html("input", { type: "range", min: clock.start, max: clock.end, step: "any", "aria-label": "Time",
    input: () => (pause(), clock.seek(slider.valueAsNumber)) });
  const time = html("output", {});
  clock.addEventListener("tick", () => ([slider.value, time.value] = [clock.time, `${clock.time.toFixed(2)} s`]));
  return html("div", { class: "transport" }, button, slider, time,
    menu("Speed", SPEEDS.map((each) => `${each}×`), speed, (chosen) => (speed = chosen)));
}

// `others` are flights of other variants, each with a colour and a name.
function replay(detail, flight, clock, others) {
  if (!theatre) {
    return html("div", { class: "card" }, note("This browser has no WebGL, which the 3D replay needs."), transport(clock));
  }
  const stage = buildStage(detail.scene, flight);
  const look = present(stage, clock, others.map((other) =>
    ({ ...other, points: buildStage(other.scene, other.flight).paths[0].points })));
  const key = [...stage.key, ...(detail.scene.obstacles ? [["Obstacles", 0xff9a4d]] : [])];
  const save = () => theatre.canvas.toBlob((blob) => download(blob, `replay of episode ${flight.index}`, "png"));
  return html("div", { class: "replay" }, html("div", { class: "stage" }, theatre.canvas, gauges(detail.scene, flight, clock),
    html("p", { class: "key" }, [...key, ...others.map(({ name, colour }) => [name, colour])].map(([name, colour]) =>
      html("span", { class: "tag", style: `--outcome: ${new THREE.Color(colour).getStyle()}` }, name)),
    html("span", {}, `${stage.frame}. Drag to turn; click, then scroll to zoom.`))),
  html("div", { class: "views" }, tabs(VIEWS, look), html("button", { click: save, title: "Save the view as PNG" }, "PNG")),
  transport(clock));
}
