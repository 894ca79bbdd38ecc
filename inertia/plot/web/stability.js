// Physics: what theory predicts for a small nudge, as in motion/stability.py, and what a motion really shows.
import { largestEntry, norm, XYZ } from "./algebra.js";
import { topOf } from "./motion.js";

const SHORTEST_TURN = 60; // radians, which is about ten turns
const LONGEST_TURN = 1500;

/** For spin near the principal axis that is nearest to `omega`. The `rate` is that of the wobble, growth or drift. */
export function predict(body, omega, friction = 0) {
  const { moments, lower, upper, line } = topOf(body);
  const axis = largestEntry(omega);
  const [spin, tie] = [Math.abs(omega[axis]), body.inertia.ties[axis]];
  const others = XYZ.filter((i) => i !== axis);
  const found = { axis, nudge: norm(others.map((i) => omega[i])) / spin, rate: 0 };
  const gapTo = (other) => [lower, lower + upper, upper][axis + other - 1];
  if (line) return { ...found, behavior: axis ? "neutral" : "no moment" };
  if (tie.length === 3) return { ...found, behavior: "neutral" };
  if (tie.length === 2) {
    const distinct = others.find((i) => !tie.includes(i));
    return { ...found, behavior: "drift", rate: (Math.abs(omega[distinct]) * gapTo(distinct)) / moments[axis] };
  }
  const [one, other] = others.map((i) => gapTo(i) / moments[i]);
  // The rates are the eigenvalues of the linear equations for the nudge. Friction adds these to their diagonal:
  // it drains the part along an axis of smaller moment, and feeds the part along one of larger moment.
  const [first, second] = others.map((i) => (friction * Math.sign(i - axis) * gapTo(i)) / moments[i]);
  const [mean, spread] = [(first + second) / 2, ((first - second) / 2) ** 2];
  if (axis === 1) return { ...found, behavior: "flip", rate: spin * (mean + Math.sqrt(spread + one * other)) };
  return { ...found, behavior: "wobble", rate: spin * Math.sqrt(Math.max(one * other - spread, 0)) };
}

/** Long enough for about ten flips, a few wobbles, or for friction to do its work. */
export function tellingDuration(body, omega, friction) {
  const { behavior, rate, nudge } = predict(body, omega);
  const { moments, lower, upper } = topOf(body);
  const speed = norm(omega);
  let duration = rate && nudge ? (behavior === "flip" ? 21 * Math.log(8 / nudge) : 6 * Math.PI) / rate : 0;
  if (friction && nudge && moments[0]) {
    // L leaves the smallest moment's axis, and then the middle one's, each at ε L times the difference of 1 / I.
    const momentum = XYZ.map((i) => moments[i] * omega[i]);
    const leaving = (gap, i) => {
      const folds = 4 + Math.log(Math.max(Math.abs(momentum[i]) / (nudge * norm(momentum)), 1));
      return gap && (folds * moments[i] * moments[i + 1]) / (friction * norm(momentum) * gap);
    };
    duration = leaving(lower, 0) + leaving(upper, 1);
  }
  return Number((Math.min(Math.max(duration * speed, SHORTEST_TURN), LONGEST_TURN) / speed).toPrecision(2));
}

/** The steps after which `measure(state)` changes sign, with the times at which it does. */
function crossings({ times, states }, measure) {
  const values = states.map(measure);
  return times.slice(1).flatMap((time, step) => {
    const [before, after] = [values[step], values[step + 1]];
    const crosses = before !== 0 && Math.sign(before) !== Math.sign(after);
    return crosses ? [{ step, time: times[step] + ((time - times[step]) * before) / (before - after) }] : [];
  });
}

/** When the middle axis is square to L, in a swing that brings it within 45° of L. */
export function flipTimes(motion) {
  if (motion.body.symmetry !== "asymmetric") return [];
  const isNear = (state) => Math.abs(motion.momentumOf(state)[1]) > Math.SQRT1_2 * norm(motion.momentumOf(state));
  const swings = crossings(motion, (state) => state[1]);
  const around = (k) => motion.states.slice(swings[k - 1]?.step ?? 0, swings[k + 1]?.step);
  return swings.filter((_, k) => around(k).some(isNear)).map(({ time }) => time);
}

/** The rate of the wobble, growth or drift, read from the motion alone. It is NaN if the motion does not show one. */
export function measuredRate(motion, { behavior, axis }) {
  const start = motion.states[0];
  if (behavior === "flip") {
    const size = (state) => motion.outerParts(state).reduce((u, v) => Math.abs(u) + Math.abs(v));
    const grownBy = (factor) => crossings(motion, (state) => Math.log(size(state) / size(start) / factor))[0]?.time;
    return Math.LN2 / (grownBy(4) - grownBy(2));
  }
  if (behavior === "drift") {
    const [i, j] = motion.body.inertia.ties[axis];
    const state = motion.states[1];
    const angle = Math.atan2(start[i] * state[j] - start[j] * state[i], start[i] * state[i] + start[j] * state[j]);
    return Math.abs(angle) / motion.times[1];
  }
  const [first, , third] = crossings(motion, (state) => state[1]);
  return (2 * Math.PI) / (third?.time - first?.time);
}
