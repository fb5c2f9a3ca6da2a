// Each mission's replay. A stage has its `objects`; the `paths` that vehicles leave behind, with a
// point for each row; `pose(moment)`, which moves the objects and gives the spheres that the camera
// frames; the direction that it looks `from`; and a `key` to its colours. The first path is the UAV's.

const sphere = (centre, radius) => new THREE.Sphere(centre.clone(), radius);
const pathOf = ({ columns }, prefix = "") =>
  Array.from(columns.t_s, (_, i) => vector(...["x_m", "y_m", "z_m"].map((name) => columns[prefix + name][i])));
const attitude = (roll, pitch, yaw) => new THREE.Quaternion().setFromEuler(new THREE.Euler(roll, pitch, yaw, "ZYX"));
const attitudesOf = ({ columns }, prefix = "") => Array.from(columns.t_s, (_, i) =>
  attitude(...["roll_rad", "pitch_rad", "yaw_rad"].map((name) => columns[prefix + name]?.[i] ?? 0)));
const reachOf = (rotors) => Math.max(...inGroups(rotors, 3).map(([x, y, radius]) => Math.hypot(x, y) + radius));
const obstaclesOf = (scene) => inGroups(scene.obstacles, 7).map(obstacle);

// A moment lies a `share` of the way from one `row` to the `next`.
const between = (points, { row, next, share }) => points[row].clone().lerp(points[next], share);

function place(object, path, attitudes, moment) {
  object.position.copy(between(path, moment));
  object.quaternion.copy(attitudes[moment.row]).slerp(attitudes[moment.next], moment.share);
}

// In the carrier's frame. A point mass has no bank, so it is drawn with that of a coordinated turn.
function recoveryStage(scene, flight) {
  const { columns, poses } = flight;
  const [[span], [speed, turnRate], [mouth]] = [scene.uav, scene.motion, scene.drogue];
  const bank = (airspeed, rate) => -Math.atan((airspeed * rate) / 9.81);
  const [path, drogues] = [pathOf(flight), pathOf(flight, "drogue_")];
  const attitudes = poses.map(([heading], i) => attitude(
    bank(columns.speed_mps[i], columns.u3_radps[Math.min(i, Math.max(poses.length - 2, 0))]), -columns.gamma_rad[i], heading));
  const airframe = aeroplane([1, 0.44, -0.56, 0.06, 0].map((share) => share * span), UAV_COLOURS[0]).translateX(-0.44 * span); // from its nose
  const uav = group(airframe, nameTag("UAV", UAV_COLOURS[0]));
  const carrier = group(aeroplane(scene.carrier, CARRIER_COLOUR, [-0.28, -0.14, 0.14, 0.28]), nameTag("Carrier", CARRIER_COLOUR));
  carrier.rotation.x = bank(speed, turnRate);
  const basket = new THREE.ConeBufferGeometry(mouth, 1.6 * mouth, 20, 1, true).rotateZ(-Math.PI / 2).translate(0.8 * mouth, 0, 0);
  const drogue = group(solid(basket, DROGUE_COLOUR), nameTag("Drogue", DROGUE_COLOUR, true));
  const links = sequence((poses[0].length - 1) / 3, (k) => poses.map((pose) => vector(...pose.subarray(1 + 3 * k, 4 + 3 * k))));
  const cable = links.length ? boldLine([...links, drogues].map((node) => node[0]), 0xe8edf3, 1.5)
    : faintLine([vector(0, 0, 0), drogues[0]], 0xe8edf3, 0.35);
  const [floor, depth] = [ground(200), Math.min(extent(columns.z_m)[0], 0) - 300];
  const land = group(floor);
  const pose = (moment) => {
    place(uav, path, attitudes, moment);
    drogue.position.copy(between(drogues, moment));
    [...links, drogues].map((node) => between(node, moment)).forEach((point, k) => {
      const { instanceStart, instanceEnd } = cable.geometry.attributes;
      if (k < links.length) instanceStart.setXYZ(k, point.x, point.y, point.z).data.needsUpdate = true;
      if (k > 0) instanceEnd.setXYZ(k - 1, point.x, point.y, point.z);
    });
    const flown = vector(...bent(speed * moment.time, 0, turnRate / speed), 0);
    land.rotation.z = -turnRate * moment.time;
    land.position.copy(flown).applyEuler(land.rotation).negate();
    floor.follow(flown, depth);
    return [sphere(uav.position, 1.5 * span), sphere(drogue.position, span), sphere(carrier.position, scene.carrier[0] / 2)];
  };
  return {
    objects: [carrier, uav, drogue, cable, land, hazardPrism(hazardOutline(scene, flight), ...scene.hazard), ...obstaclesOf(scene)],
    paths: [{ points: path, colour: UAV_COLOURS[0] }], pose, from: vector(-0.4, -1, -0.1),
    key: [["Wake hazard", HAZARD_COLOUR]], frame: "In the carrier's frame",
  };
}

// Over the ground.
function landingStage(scene, flight) {
  const [carrierPath, carrierAttitudes] = [pathOf(flight, "carrier_"), attitudesOf(flight, "carrier_")];
  const [[radius, height, padSize], [zone, halfHeight]] = [scene.deck, scene.keep_out];
  const pads = inGroups(scene.pads, 2);
  const zones = inGroups(scene.carrier_rotors, 3).map(([x, y]) => glass(disc(zone, 2 * halfHeight).translate(x, y, 0), HAZARD_COLOUR, 0.07));
  const carrier = group(multirotor(scene.carrier_rotors, CARRIER_COLOUR), zones, nameTag("Platform", CARRIER_COLOUR, true),
    rod(vector(0, 0, 0), vector(0, 0, height * 0.9), radius / 8, 0x66758a),
    deck(radius, padSize, pads, scene.contact_radius[0]).translateZ(height));
  const fleet = pads.map((_, k) => {
    const poses = flight.poses.map((pose) => pose.subarray(8 * k));
    const colour = UAV_COLOURS[k];
    return {
      colour, points: poses.map((pose, i) => vector(...pose).add(carrierPath[i])),
      attitudes: poses.map((pose) => new THREE.Quaternion(...pose.subarray(3, 7))),
      body: group(multirotor(scene.rotors, colour, scene.feet), nameTag(pads.length > 1 ? `UAV ${k + 1}` : "UAV", colour)),
    };
  });
  fleet.unshift(...fleet.splice(scene.traced[0], 1));
  const floor = ground(10);
  const pose = (moment) => {
    place(carrier, carrierPath, carrierAttitudes, moment);
    fleet.forEach(({ body, points, attitudes }) => place(body, points, attitudes, moment));
    floor.follow(carrier.position, 0);
    return [...fleet.map(({ body }) => sphere(body.position, 1.5 * reachOf(scene.rotors))),
      sphere(carrier.position, 1.1 * reachOf(scene.carrier_rotors))];
  };
  return {
    objects: [carrier, floor, ...fleet.map(({ body }) => body), ...obstaclesOf(scene)],
    paths: [...fleet, { points: carrierPath, colour: 0x7f8fa3 }], pose,
    from: vector(0.35, -1, 0.42).applyQuaternion(attitude(0, 0, flight.columns.carrier_yaw_rad.at(-1) || 0)),
    key: [["Rotors' keep-out zones", HAZARD_COLOUR], ["Touchdown limit", 0x2fd08f]], frame: "Over the ground",
  };
}

function trackingStage(scene, flight) {
  const [path, attitudes] = [pathOf(flight), attitudesOf(flight)];
  const wanted = pathOf(flight, "error_").map((error, i) => error.add(path[i]));
  const uav = group(multirotor(scene.rotors, UAV_COLOURS[0]), nameTag("UAV", UAV_COLOURS[0]));
  const reach = reachOf(scene.rotors);
  const target = solid(new THREE.SphereBufferGeometry(reach / 8, 16, 12), DROGUE_COLOUR);
  const floor = ground(2);
  floor.follow(wanted[0], extent(flight.columns.z_m, [0])[0] - 1);
  const pose = (moment) => {
    place(uav, path, attitudes, moment);
    target.position.copy(between(wanted, moment));
    return [sphere(uav.position, 1.5 * reach), sphere(target.position, 6 * reach)];
  };
  return {
    objects: [uav, target, floor, faintLine(wanted, DROGUE_COLOUR, 0.9)],
    paths: [{ points: path, colour: UAV_COLOURS[0] }], pose, from: vector(0.6, -1, 0.45),
    key: [["The path to follow", DROGUE_COLOUR]], frame: "Over the ground",
  };
}

// A flight on a real autopilot tells only where the UAV was from the pad, and not at all times.
function padStage(_, flight) {
  const [path, attitudes] = [pathOf(flight), attitudesOf(flight)];
  const uav = group(solid(new THREE.SphereBufferGeometry(0.06, 16, 12), UAV_COLOURS[0]), nameTag("UAV", UAV_COLOURS[0]));
  const pad = group(glass(ring(0.25, 0.15), CARRIER_COLOUR, 1), nameTag("Pad", CARRIER_COLOUR, true));
  const pose = (moment) => {
    place(uav, path, attitudes, moment);
    return [sphere(uav.position, 0.5), sphere(pad.position, 1)];
  };
  return {
    objects: [uav, pad, ground(0.5)], paths: [{ points: path, colour: UAV_COLOURS[0] }], pose,
    from: vector(0.6, -1, 0.45), key: [], frame: "From the pad",
  };
}

const buildStage = { recovery: recoveryStage, landing: landingStage, tracking: trackingStage }[mission] ?? padStage;
