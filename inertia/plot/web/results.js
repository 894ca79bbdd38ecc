// Interface: the lab's results, as tables, sentences and CSV.
import { angleBetweenLines, applied, ROUNDING, rotationOf, scaled } from "./algebra.js";
import { AXIS_NAMES } from "./mass.js";
import { byId, COLORS, DATA, element, formatted } from "./page.js";
import { COLUMNS } from "./settings.js";
import { flipTimes, measuredRate } from "./stability.js";

const SAME_DIRECTION = 1e-5; // radians, as in analysis/compare.py
const SMALL_NUDGE = 0.15; // beyond it, the prediction is off by more than a few percent
const SYMMETRIES = {
  asymmetric: "The three moments differ, so spin about the middle axis will flip.",
  symmetric:
    "Two moments are equal, so every direction in the dotted ring is a principal axis, and none is the middle one. " +
    "Add a mass off to one side to make all three differ.",
  spherical:
    "All three moments are equal, so every direction is a principal axis, and any spin is steady. " +
    "Add masses to make the moments differ.",
  linear:
    "All the mass lies on one line. It has no moment about that line, and equal moments about every axis across it. " +
    "Add a mass off the line.",
  point: "All the mass is at one point. C and I are zero, so there are no axes and no spin. Add a mass somewhere else.",
};

const withUnit = (name, unit) => (unit ? `${name} [${unit}]` : name);
export const massHeadings = (units) =>
  COLUMNS.map((name) => withUnit(name, name === "mass" ? units.mass : units.length));
const namesOf = (ties, names) => ties.map((tie, i) => (tie.length > 1 ? `equal ${tie.indexOf(i) + 1}` : names[i]));
export const axisNames = (body) => namesOf(body.inertia.ties, AXIS_NAMES);

const tableRow = (...cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));

/** A matrix and its eigenvalues. They share one power of ten, so that two matrices fit side by side on a phone. */
function showSide(id, { matrix, values }, unit, names) {
  const largest = Math.max(...values);
  const power = largest && (largest < 0.1 || largest >= 1000) ? Math.floor(Math.log10(largest)) : 0;
  const decimals = Math.min(3 - Math.floor(Math.log10(largest / 10 ** power || 1)), 3);
  const entry = (value) =>
    (value / 10 ** power)
      .toFixed(decimals)
      .replace(/^-?0\.0*$/, "0")
      .replace("-", "−");
  const factor = power ? ["× 10", element("sup", {}, formatted(power)), " "] : [];
  byId(`${id}-unit`).replaceChildren(...factor, unit);
  byId(`${id}-matrix`).replaceChildren(...matrix.map((row) => tableRow(...row.map(entry))));
  const named = (value, i) => {
    const name = element("b", { style: `color: ${COLORS.axes[i]}` }, names[i]);
    return tableRow(name, formatted(value > ROUNDING * largest ? value / 10 ** power : 0, 4));
  };
  byId(`${id}-values`).replaceChildren(...values.map(named));
}

function agreement({ angle, symmetry, inertia }, bare) {
  if (symmetry === "point") return "";
  if (angle > SAME_DIRECTION) {
    const apart = `The two sets of axes are up to ${formatted((angle * 180) / Math.PI)}° apart.`;
    return bare ? `${apart} PCA of the bare positions does not know where the mass is.` : apart;
  }
  if (bare) return "Here the two sets of axes still coincide. Add a heavy mass off the axes to see them come apart.";
  const spread = inertia.ties[0].length === 1 ? " The mass spreads most along the axis of smallest moment." : "";
  return `The axes of C and I coincide.${spread}`;
}

export function showBody(body, units, bare) {
  showSide("pca", body.pca, units.covariance, namesOf(body.pca.ties, [...AXIS_NAMES].reverse()));
  showSide("inertia", body.inertia, units.tensor, axisNames(body));
  byId("pca-of").textContent = bare ? "positions" : "mass";
  byId("agreement").textContent = agreement(body, bare);
  byId("symmetry").textContent = SYMMETRIES[body.symmetry];
  const { mass, center } = body.inertia;
  const noise = ROUNDING * Math.sqrt(body.variances[0]);
  const place = center.map((part) => formatted(Math.abs(part) > noise ? part : 0)).join(", ");
  const centre = `(${place}) ${units.length}`.replaceAll(" ", "\u00a0");
  byId("totals").textContent = `Mass: ${formatted(mass, 4)} ${units.mass}\nCentre of mass: ${centre}`;
}

function verdictOf(motion, { behavior, axis, nudge }) {
  if (!nudge) return "With no nudge at all, spin about any principal axis stays steady. Add a nudge to test it.";
  if (motion.friction && motion.body.symmetry !== "spherical") {
    return "Friction inside the body takes energy but keeps L, so the spin ends about the axis of largest moment.";
  }
  return {
    wobble: `Spin about the axis of ${AXIS_NAMES[axis]} moment is stable. A small nudge only makes it wobble.`,
    flip: "Spin about the middle axis is unstable. The nudge grows until the body flips over, again and again.",
    drift: "Two moments are equal, so there is no sudden flip. The nudge sends ω slowly around their plane.",
    neutral: "The moments are equal here, so a nudge only tilts the spin, and it stays steady.",
    "no moment": "Spin along a line moves no mass. Only the nudge is left, and it turns the line end over end.",
  }[behavior];
}

/** What theory predicts, beside what the motion shows. */
export function showSpin(motion, prediction) {
  const { behavior, axis, rate, nudge } = prediction;
  const { states, duration } = motion;
  const seconds = (time) => (Number.isFinite(time) ? `${formatted(time)} s` : "not seen");
  const [name, angle] =
    {
      wobble: ["One wobble takes", 2 * Math.PI],
      flip: ["The nudge doubles in", Math.LN2],
      drift: ["ω drifts once around in", 2 * Math.PI],
    }[behavior] ?? [];
  const rows = rate && nudge ? [[name, seconds(angle / rate), seconds(angle / measuredRate(motion, prediction))]] : [];
  const flips = flipTimes(motion);
  const expectsFlips = behavior === "flip" && nudge > 0;
  const expected = motion.friction ? "–" : expectsFlips ? "eventually" : "none";
  rows.push([`Flips in ${seconds(duration)}`, expected, flips.length ? `${flips.length}` : "none"]);
  if (flips.length) rows.push(["First flip at", "–", seconds(flips[0])]);
  const percent = (energy) => `${formatted((100 * energy) / motion.energyOf(states[0]))}%`;
  if (motion.friction && nudge) {
    const least = Math.hypot(...motion.momentumOf(states[0])) ** 2 / 2;
    rows.push(["Energy at the end", percent(least), percent(motion.energyOf(states.at(-1)))]);
  }
  byId("verdict").textContent = verdictOf(motion, prediction);
  byId("outcomes").replaceChildren(...rows.map((row) => tableRow(...row)));
  const awaitsFlip = expectsFlips && nudge <= SMALL_NUDGE && !flips.length && !motion.friction && !motion.cutShort;
  const leavesItsAxis = motion.friction && rate && nudge && (axis === 0 || behavior === "drift");
  const remarks = [
    rate && nudge > SMALL_NUDGE && "The prediction is for a small nudge, and this ω is far from every principal axis.",
    behavior === "wobble" && flips.length && !motion.friction && "This nudge is too large for these moments.",
    awaitsFlip && "There is no flip yet. Choose a longer duration.",
    leavesItsAxis && "Friction moves the spin away from where it starts, so the predicted time holds only at first.",
    motion.cutShort && `The motion stops at ${seconds(duration)}, because more would take too long to compute.`,
  ];
  byId("remarks").textContent = remarks.filter(Boolean).join(" ");
}

const csv = (header, rows) => `${[header, ...rows].join("\n")}\n`;

export const massesCsv = (masses, units) => csv(massHeadings(units), masses);

/** Evenly timed rows, with the columns that `inertia spin` writes. */
export function motionCsv(motion) {
  const count = 1000 * Math.ceil(motion.times.length / 1000);
  const largest = motion.body.inertia.values[2];
  const rows = Array.from({ length: count + 1 }, (_, k) => {
    const time = (motion.duration * k) / count;
    const state = motion.stateAt(time);
    const { omega, momentum: share, quaternion } = motion.inBody(state);
    const [momentum, energy] = [scaled(share, largest), largest * motion.energyOf(state)];
    const inWorld = applied(rotationOf(quaternion), momentum);
    return [time, ...omega, ...quaternion, energy, ...momentum, ...inWorld, angleBetweenLines(omega, share)];
  });
  return csv(DATA.motionColumns, rows);
}
