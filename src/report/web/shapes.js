// The things that a replay shows, at true size. Axes are x forward, y left and z up.

const UAV_COLOURS = [0x4db2ff, 0xffb347, 0x6fe0a8, 0xe08cff];
const HAZARD_COLOUR = 0xff5a68, CARRIER_COLOUR = 0xcfd8e3, DROGUE_COLOUR = 0xffc84d;

const vector = (x, y, z) => new THREE.Vector3(x, y, z);
const group = (...children) => children.flat().reduce((all, child) => all.add(child), new THREE.Group());
const solid = (geometry, color) =>
  new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color, side: THREE.DoubleSide }));
const glass = (geometry, color, opacity) => new THREE.Mesh(geometry,
  new THREE.MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false, side: THREE.DoubleSide }));
const faintLine = (points, color, opacity, Kind = THREE.Line) => new Kind(
  new THREE.BufferGeometry().setFromPoints(points), new THREE.LineBasicMaterial({ color, opacity, transparent: true }));
const disc = (radius, height) => new THREE.CylinderBufferGeometry(radius, radius, height, 40).rotateX(Math.PI / 2);
const ring = (radius, share) => new THREE.RingBufferGeometry(radius * (1 - share), radius, 48);

function rod(from, to, radius, colour) {
  const mesh = solid(new THREE.CylinderBufferGeometry(radius, radius, from.distanceTo(to), 8), colour);
  mesh.position.lerpVectors(from, to, 0.5);
  mesh.quaternion.setFromUnitVectors(vector(0, 1, 0), to.clone().sub(from).normalize());
  return mesh;
}

// Its width is in pixels.
function boldLine(points, color, linewidth) {
  const geometry = new THREE.LineGeometry().setPositions(points.flatMap((point) => point.toArray()));
  return Object.assign(new THREE.Line2(geometry, new THREE.LineMaterial({ color, linewidth })), { frustumCulled: false });
}

// A name on a stalk, of one size on the screen, so that a far vehicle can still be found.
function nameTag(words, colour, isBelow = false) {
  const canvas = html("canvas", { width: 256, height: 128 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = new THREE.Color(colour).getStyle();
  pen.font = `600 26px ${FONT}`;
  pen.textAlign = "center";
  Object.assign(pen, { strokeStyle: new THREE.Color(SKY).getStyle(), lineWidth: 7, lineJoin: "round" });
  pen.strokeText(words, 128, isBelow ? 118 : 28);
  pen.fillText(words, 128, isBelow ? 118 : 28);
  pen.fillRect(127, isBelow ? 24 : 38, 2, 66);
  const sprite = new THREE.Sprite(new THREE.SpriteMaterial(
    { map: new THREE.CanvasTexture(canvas), sizeAttenuation: false, depthTest: false, fog: false }));
  sprite.center.set(0.5, isBelow ? 1 : 0);
  sprite.renderOrder = 1;
  return sprite;
}

// A swept, tapered surface along y, with the middle of its root at the origin.
function wing(halfSpan, chord, sides = [-1, 1]) {
  const tip = (side) => [[-0.55, side * halfSpan], [-0.9, side * halfSpan]];
  const corners = [[0.5, 0], ...tip(sides[0]), [-0.5, 0], ...(sides[1] ? tip(sides[1]).reverse() : [])];
  const shape = new THREE.Shape(corners.map(([x, y]) => new THREE.Vector2(x * chord, y)));
  return new THREE.ExtrudeBufferGeometry(shape, { depth: chord / 16, bevelEnabled: false });
}

// Its origin is the wing's centre. `axis` is the height of the fuselage's.
function aeroplane([span, nose, tail, radius, axis], colour, engines = []) {
  const profile = [[0.1, 0], [0.45, 0.14], [1, 0.4], [1, 0.86], [0.85, 0.93], [0.5, 0.98], [0, 1]];
  const body = new THREE.LatheBufferGeometry(
    profile.map(([girth, share]) => new THREE.Vector2(girth * radius, tail + share * (nose - tail))), 20);
  const chord = span / 6;
  return group([
    body.rotateZ(-Math.PI / 2).translate(0, 0, axis), wing(span / 2, chord),
    wing(span / 5.5, chord / 1.8).translate(tail + 0.5 * chord, 0, axis),
    wing(span / 5.5, chord / 1.3, [1]).rotateX(Math.PI / 2).translate(tail + 0.7 * chord, 0, axis),
    ...engines.map((at) => disc(span / 50, chord * 0.6).rotateY(Math.PI / 2)
      .translate(chord * (0.5 - 1.6 * Math.abs(at)), at * span, -span / 60)),
  ].map((geometry) => solid(geometry, colour)));
}

// `rotors` has x, y and radius for each, and `feet` their x, y and depth.
function multirotor(rotors, colour, feet) {
  const size = Math.max(...inGroups(rotors, 3).map(([x, y]) => Math.hypot(x, y)));
  const [hub, dark] = [vector(0, 0, 0), 0x66758a];
  const arms = inGroups(rotors, 3).flatMap(([x, y, radius]) => [
    rod(hub, vector(x, y, 0), size / 28, dark), solid(disc(size / 13, size / 7).translate(x, y, 0), dark),
    glass(new THREE.CircleBufferGeometry(radius, 32).translate(x, y, size / 13), colour, 0.25),
    glass(ring(radius, 0.05).translate(x, y, size / 13), colour, 0.95),
  ]);
  const legs = feet ? [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(([x, y]) =>
    rod(vector(x * size * 0.15, y * size * 0.12, 0), vector(x * feet[0], y * feet[1], -feet[2]), size / 40, dark)) : [];
  const nose = new THREE.ConeBufferGeometry(size / 10, size / 5, 4).rotateZ(-Math.PI / 2).translate(size * 0.38, 0, 0);
  return group(arms, legs, solid(new THREE.BoxBufferGeometry(size * 0.56, size * 0.4, size * 0.2), colour), solid(nose, 0xffffff));
}

// Its top is at the origin. Each pad has a ring at the distance that a touchdown may be off.
function deck(radius, padSize, pads, allowed) {
  return group(solid(disc(radius, radius / 25).translate(0, 0, -radius / 50), 0x8796a8), pads.flatMap(([x, y]) => [
    solid(new THREE.PlaneBufferGeometry(padSize, padSize).translate(x, y, 0.002), 0xffffff),
    solid(new THREE.PlaneBufferGeometry(padSize / 2, padSize / 2).translate(x, y, 0.004), 0x222b36),
    glass(ring(allowed, 0.06).translate(x, y, 0.006), 0x2fd08f, 1),
  ]));
}

// A box grown by a radius: a ball's eighths, pushed apart.
function obstacle([x, y, z, length, width, height, radius]) {
  const geometry = new THREE.BoxBufferGeometry(1, 1, 1, 11, 11, 11);
  const points = geometry.attributes.position;
  for (let i = 0; i < points.count; i++) {
    const way = vector().fromBufferAttribute(points, i).normalize().toArray();
    points.setXYZ(i, ...[length, width, height].map((size, k) => way[k] * radius + (Math.sign(way[k]) * size) / 2));
  }
  const material = new THREE.MeshPhongMaterial({ color: 0xff9a4d, opacity: 0.6, transparent: true, flatShading: true });
  const half = vector(length, width, height).divideScalar(2);
  // A far wire is thinner than a pixel, so its axis is drawn too.
  const axis = half.toArray().filter(Boolean).length === 1 ? faintLine([half, half.clone().negate()], 0xff9a4d, 1) : [];
  return group(new THREE.Mesh(geometry, material), axis).translateX(x).translateY(y).translateZ(z);
}

// The outline drawn out along y, in pieces short enough to bend along a turning carrier's track.
function hazardPrism(outline, halfWidth, curvature) {
  const longest = curvature ? 0.03 / Math.abs(curvature) : Infinity;
  const place = ({ x, y, z }) => vector(...bent(x, y, curvature), z);
  const split = (corners) => {
    const [a, b, c] = corners.toSorted((p, q) => p.x - q.x);
    const middle = a.clone().lerp(c, 0.5);
    return c.x - a.x > longest ? [...split([a, b, middle]), ...split([middle, b, c])] : corners.map(place);
  };
  const pairs = outline.map((corner, i) => [corner, outline[(i + 1) % outline.length]]);
  const at = ([x, z], side) => vector(x, side * halfWidth, z);
  const faces = THREE.ShapeUtils.triangulateShape(outline.map(([x, z]) => new THREE.Vector2(x, z)), []);
  const triangles = [
    ...[-1, 1].flatMap((side) => faces.map((face) => face.map((i) => at(outline[i], side)))),
    ...pairs.flatMap(([a, b]) => [[at(a, 1), at(b, 1), at(b, -1)], [at(a, 1), at(b, -1), at(a, -1)]]),
  ];
  const edge = (side) => pairs.flatMap(([a, b]) => {
    const pieces = 1 + Math.floor(Math.abs(b[0] - a[0]) / longest);
    return sequence(pieces + 1, (i) => place(at(a, side).lerp(at(b, side), i / pieces)));
  });
  const ribs = outline.reduce((kept, [x, z]) =>
    (Math.hypot(x - kept.at(-1)[0], z - kept.at(-1)[1]) > halfWidth / 5 ? [...kept, [x, z]] : kept), [outline[0]]);
  return group(glass(new THREE.BufferGeometry().setFromPoints(triangles.flatMap(split)), HAZARD_COLOUR, 0.07),
    [-1, 1].map((side) => faintLine(edge(side), HAZARD_COLOUR, 0.8)),
    faintLine(ribs.flatMap((corner) => [place(at(corner, -1)), place(at(corner, 1))]), HAZARD_COLOUR, 0.22, THREE.LineSegments));
}

// A level grid that fades with distance. `follow` keeps it under a point, with its lines in place.
function ground(spacing) {
  const lines = sequence(41, (i) => i - 20).flatMap((a) => sequence(40, (i) => i - 20)
    .flatMap((b) => [[a, b], [a, b + 1], [b, a], [b + 1, a]]));
  const mesh = faintLine(lines.map(([x, y]) => vector(x * spacing, y * spacing, 0)), 0xffffff, 1, THREE.LineSegments);
  const shades = lines.flatMap(([x, y]) =>
    new THREE.Color(0x3d5370).lerp(new THREE.Color(SKY), Math.min(1, Math.hypot(x, y) / 19)).toArray());
  mesh.geometry.setAttribute("color", new THREE.Float32BufferAttribute(shades, 3));
  Object.assign(mesh.material, { vertexColors: THREE.VertexColors, transparent: false, depthWrite: false });
  mesh.renderOrder = -1;
  mesh.follow = ({ x, y }, height) =>
    mesh.position.set(spacing * Math.round(x / spacing), spacing * Math.round(y / spacing), height);
  return mesh;
}
