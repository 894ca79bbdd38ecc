// Drawing: the body, its axes and its arrows, as scenes for a view. The body is scaled to fit a ball of radius 1.
import {
  applied,
  frameAbout,
  IDENTITY,
  matrixOf,
  minus,
  norm,
  plus,
  product,
  rotationOf,
  scaled,
  unit,
  XYZ,
  ZERO,
} from "./algebra.js";
import { COLORS } from "./page.js";
import { BALL, CONE, faceted, ROD } from "./view.js";

export const [BUILD_RADIUS, SPIN_RADIUS] = [1.2, 1.55]; // a spin needs room for its arrows
const AXIS_LENGTH = 1.15;
const TRAIL_STEPS = 40;
const [POINT_COLOR, GREY] = ["#7C8496", "#666666"];

const ball = (at, radius, color) => ({ mesh: BALL, matrix: IDENTITY.map((row) => scaled(row, radius)), at, color });

function rod(from, to, radius, color, mesh = ROD) {
  const [frame, sizes] = [frameAbout(minus(to, from)), [radius, radius, norm(minus(to, from))]];
  return { mesh, matrix: matrixOf((i, j) => frame[j][i] * sizes[j]), at: from, color };
}

function arrow(direction, length, radius, color) {
  const [neck, tip] = [length - 9 * radius, length].map((distance) => scaled(unit(direction), distance));
  return [rod(ZERO, neck, radius, color), rod(neck, tip, 3 * radius, color, CONE)];
}

/** The centre and the size that fit the body into the view. */
export function framingOf({ solid, masses, inertia: { center } }) {
  const reaches = masses.map((point) => norm(minus(point, center)));
  return { center, size: Math.max(...reaches, solid ? norm(minus(solid.center, center)) + solid.reach : 0) };
}

export const inScene = (point, { center, size }) => scaled(minus(point, center), 1 / (size || 1));

/** The solid, and a ball for each point mass. Spokes join the balls to the centre, so that they look like one body. */
function matter({ solid, masses, inertia }, framing) {
  const items = masses.flatMap((point) => [
    ball(inScene(point, framing), Math.max(0.2 * Math.cbrt(point[3] / inertia.mass), 0.05), POINT_COLOR),
    rod(inScene(inertia.center, framing), inScene(point, framing), 0.008, COLORS.body),
  ]);
  if (!solid) return items;
  solid.mesh ??= faceted(solid.surface);
  const matrix = IDENTITY.map((row) => scaled(row, solid.reach / (framing.size || 1)));
  return [...items, { mesh: solid.mesh, matrix, at: inScene(solid.center, framing), color: COLORS.body }];
}

/** Each axis is a line with a bead on one end, so that a flip shows. */
function axesOfInertia({ axes }, center) {
  return axes.flatMap((axis, i) => {
    const [tail, head] = [-AXIS_LENGTH, AXIS_LENGTH].map((length) => plus(center, scaled(axis, length)));
    return [rod(tail, head, 0.011, COLORS.axes[i]), ball(head, 0.055, COLORS.axes[i])];
  });
}

function axesOfPca({ axes }, center) {
  const dashes = Array.from({ length: 12 }, (_, k) => (k - 5.5) * 0.18);
  return axes.flatMap((axis, i) => {
    const along = (length) => plus(center, scaled(axis, length));
    return dashes.map((middle) => rod(along(middle - 0.045), along(middle + 0.045), 0.024, COLORS.axes[i]));
  });
}

/** A dotted ring in each plane where every direction is a principal axis. */
function ringsOfTies({ axes, ties }, center) {
  const angles = Array.from({ length: 48 }, (_, k) => (2 * Math.PI * k) / 48);
  return XYZ.filter((i) => ties[i].includes((i + 1) % 3)).flatMap((i) => {
    const toward = (angle) => plus(scaled(axes[i], Math.cos(angle)), scaled(axes[(i + 1) % 3], Math.sin(angle)));
    return angles.map((angle) => ball(plus(center, scaled(toward(angle), AXIS_LENGTH)), 0.014, GREY));
  });
}

/** The body at rest with both sets of axes, and the directions of x, y and z in a corner of the view. */
export function buildScene(body, framing, view) {
  const center = inScene(body.inertia.center, framing);
  const corner = view.fromScreen(42 - view.width / 2, view.height / 2 - 36);
  const tip = (axis, pixels) => plus(corner, scaled(axis, pixels / view.pixelsPerUnit));
  const items = [...matter(body, framing), ...IDENTITY.map((axis) => rod(corner, tip(axis, 22), 0.006, GREY))];
  if (body.symmetry !== "point") {
    items.push(...axesOfInertia(body.inertia, center), ...ringsOfTies(body.inertia, center));
    items.push(...axesOfPca(body.pca, inScene(body.pca.center, framing)));
  }
  const labels = XYZ.map((i) => ({ text: "xyz"[i], at: tip(IDENTITY[i], 31), color: GREY }));
  return { items, labels };
}

/** Seen from space, L points up and the end of `axis` leaves a trail. Seen from the body, the tip of ω does. */
export function spinScene(motion, state, step, axis, fromBody) {
  const { body } = motion;
  const upright = frameAbout(motion.inBody(motion.states[0]).momentum);
  const turnOf = ({ quaternion }) => (fromBody ? IDENTITY : product(upright, rotationOf(quaternion)));
  const now = motion.inBody(state);
  const turn = turnOf(now);
  const still = [...matter(body, framingOf(body)), ...axesOfInertia(body.inertia, ZERO)];
  const items = still.map((item) => ({ ...item, matrix: product(turn, item.matrix), at: applied(turn, item.at) }));
  const labels = [];
  const arrows = [
    ["ω", now.omega, 1.42, 0.022, COLORS.omega],
    ["L", now.momentum, 1.66, 0.016, COLORS.momentum],
  ];
  for (const [text, vector, length, radius, color] of arrows.filter(([, vector]) => norm(vector))) {
    const direction = unit(applied(turn, vector));
    items.push(...arrow(direction, length, radius, color));
    labels.push({ text, color, at: scaled(direction, length - 0.08), side: text === "L" ? 18 : -20 });
  }
  const trail = motion.states.slice(Math.max(step - TRAIL_STEPS, 0), step + 1).map((each) => motion.inBody(each));
  for (const [k, then] of trail.entries()) {
    const radius = 0.022 * (1 - (trail.length - k) / (TRAIL_STEPS + 8));
    const bead = scaled(applied(turnOf(then), body.inertia.axes[axis]), AXIS_LENGTH);
    if (fromBody) items.push(ball(scaled(unit(then.omega), 1.42), radius, COLORS.omega));
    else items.push(ball(bead, radius, COLORS.axes[axis]));
  }
  return { items, labels };
}
