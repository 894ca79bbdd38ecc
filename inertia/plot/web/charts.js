// Drawing: the chart of ω and the momentum sphere, in SVG. Each is drawn once, and returns where its marker goes.
import { applied, cross, IDENTITY, scaled, sum, unit, XYZ } from "./algebra.js";
import { COLORS, formatted } from "./page.js";

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

/** A line through points [x, y], with a gap at each null. */
function line(points, stroke, width, opacity = 1) {
  const move = (point, k) => (point ? `${points[k - 1] ? "L" : "M"}${point[0].toFixed(1)} ${point[1].toFixed(1)}` : "");
  return shape("path", { d: points.map(move).join(""), fill: "none", stroke, "stroke-width": width, opacity });
}

const words = (text, x, y, anchor, fill = "#555") => shape("text", { x, y, fill, "text-anchor": anchor }, text);

/** At most `count` + 1 round numbers between the limits. */
function ticks(low, high, count) {
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power * count >= high - low);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => (first + k) * step);
}

export function drawChart(svg, { times, states, duration }) {
  const [left, right, top, bottom] = [44, svg.clientWidth - 14, 6, svg.clientHeight - 38];
  const most = 1.08 * states.reduce((size, state) => Math.max(size, ...XYZ.map((i) => Math.abs(state[i]))), 0);
  const x = (time) => left + ((right - left) * time) / duration;
  const y = (rate) => (top + bottom) / 2 - ((bottom - top) * rate) / (2 * most);
  const level = (rate) => [left, right].map((end) => [end, y(rate)]);
  const curve = (i) => states.map((state, step) => [x(times[step]), y(state[i])]);
  svg.replaceChildren(
    ...ticks(-most, most, 6).map((rate) => line(level(rate), rate ? "#e6e7ec" : "#aaa", 1)),
    ...ticks(-most, most, 6).map((rate) => words(formatted(rate), left - 6, y(rate) + 4, "end")),
    ...ticks(0, duration, 6).map((time) => words(formatted(time), x(time), bottom + 16, "middle")),
    words("time [s]", (left + right) / 2, bottom + 33, "middle"),
    ...[0, 2, 1].map((i) => line(curve(i), COLORS.axes[i], 1.8)),
  );
  return (time) => [x(time), top];
}

/** The paths of a unit L at a few energies, with both of each mirror pair. Each circles the axis `around`. */
function polhodes({ moments, lower, upper, line: isLine }) {
  if (isLine) return [];
  const angles = Array.from({ length: 97 }, (_, k) => (2 * Math.PI * k) / 96);
  const paths = [];
  for (const around of [0, 2]) {
    const far = 2 - around;
    const gap = around === 0 ? lower : upper;
    if (!gap) continue;
    // A path is an ellipse when it is seen along its axis. The widest one is the separatrix.
    const flattening = Math.sqrt((gap * moments[far]) / ((lower + upper) * moments[1]));
    for (const size of [0.3, 0.6, 0.85, 1, -0.3, -0.6, -0.85, -1]) {
      const pointAt = (angle) => {
        const point = [0, size * Math.cos(angle), 0];
        point[far] = size * flattening * Math.sin(angle);
        point[around] = Math.sign(size) * Math.sqrt(Math.max(1 - point[1] ** 2 - point[far] ** 2, 0));
        return point;
      };
      paths.push(angles.map(pointAt));
    }
  }
  return paths;
}

/** The direction of L in the body, on a sphere that is turned to show the start and most of the path. */
export function drawSphere(svg, motion) {
  const [cx, cy] = [svg.clientWidth / 2, svg.clientHeight / 2];
  const radius = Math.max(Math.min(cx, cy) - 8, 0); // in print it is hidden, and has no size
  const side = (i) => (i === 1 ? motion.states[0][i] : sum(motion.states.map((state) => state[i])));
  const toward = unit([0.55, 0.7, 0.5].map((part, i) => (side(i) < 0 ? -part : part)));
  const right = unit(cross(IDENTITY[2], toward));
  const camera = [right, cross(right, toward), toward].map((row) => scaled(row, radius));
  const seen = (direction) => applied(camera, direction).map((part, i) => part + [cx, cy, 0][i]);
  const inFront = (path) => path.map((point) => (point[2] >= 0 ? point : null));
  const placeOf = (state) => seen(unit(motion.momentumOf(state)));
  const path = motion.states.map(placeOf);
  const ends = XYZ.map((i) => seen(scaled(IDENTITY[i], Math.sign(toward[i]))));
  svg.replaceChildren(
    shape("circle", { cx, cy, r: radius, fill: "#f5f6f9", stroke: "#b8bcc4" }),
    ...polhodes(motion).map((polhode) => line(inFront(polhode.map(seen)), "#c3c7d0", 1)),
    ...ends.map(([x, y], i) => shape("circle", { cx: x, cy: y, r: 7, fill: COLORS.axes[i] })),
    line(path, COLORS.momentum, 1.2, 0.25),
    line(inFront(path), COLORS.momentum, 1.8),
  );
  return placeOf;
}
