// Physics: Euler's equations with internal friction, as in motion/equations.py, solved by Taylor series.
// A state is ω along the principal axes, and then the quaternion of the turn since the start, in those axes.
import { applied, dot, norm, ROUNDING, scaled, transposed, XYZ } from "./algebra.js";

// The series converge for at least a radian, so with these the terms left out are below rounding.
const ORDER = 20;
const STEP = 0.2; // radians
const MOST_STEPS = 25_000; // which take a few tenths of a second

/** The moments as fractions of the largest, and the gaps between them. The variances keep a thin rod's digits. */
export function topOf({ variances, symmetry }) {
  const line = symmetry === "linear";
  const [a, b, c] = line ? [1, 0, 0] : scaled(variances, 1 / (variances[0] + variances[1]));
  const [lower, upper] = [a - b, b - c].map((gap) => (gap > ROUNDING ? gap : 0));
  const moments = [b + c, a + c, a + b];
  return { moments, lower, upper, line, inverses: moments.map((moment) => (moment ? 1 / moment : 0)) };
}

/** Spin about one principal axis, plus `nudge` times that about the axis whose moment differs most. */
export function nudgedOmega(body, axis, rate, nudge) {
  const { lower, upper } = topOf(body);
  const towards = [2, lower > upper ? 0 : 2, 0][axis];
  return XYZ.map((i) => rate * (i === axis ? 1 : i === towards ? nudge : 0));
}

/** Term k of the product of two series. */
function productTerm(u, v, k) {
  let total = 0;
  for (let i = 0; i <= k; i++) total += u[i] * v[k - i];
  return total;
}

export class Motion {
  /** `omega` is along the principal axes. The motion ends before `duration` if that would take too many steps. */
  constructor(body, omega, friction, duration) {
    Object.assign(this, { body, ...topOf(body), times: [0], states: [[...omega, 0, 0, 0, 1]] });
    const momentum = norm(this.momentumOf(omega));
    this.friction = this.line ? 0 : friction;
    this.slip = this.friction && this.friction / momentum;
    this.series = Array.from({ length: 13 }, () => new Float64Array(ORDER + 1));
    for (let time = 0; time < duration && this.times.length <= MOST_STEPS; ) {
      const state = this.states.at(-1);
      const pace = norm(state.slice(0, 3)) + this.friction * momentum * this.inverses[0];
      const next = Math.min(time + STEP / pace, duration);
      this.states.push(this.onItsPath(this.advanced(state, next - time)));
      this.times.push(next);
      time = next;
    }
    this.duration = this.times.at(-1);
    this.cutShort = this.duration < duration;
  }

  momentumOf(state) {
    return XYZ.map((i) => this.moments[i] * state[i]);
  }

  energyOf(state) {
    return dot(this.momentumOf(state), state) / 2;
  }

  /** The parts of ω along the outer two axes, scaled so that their sizes are equal on the separatrix. */
  outerParts(state) {
    return [state[0] * Math.sqrt(this.moments[0] * this.lower), state[2] * Math.sqrt(this.moments[2] * this.upper)];
  }

  /** Restores the distance from the separatrix. It fixes the time between flips, and rounding would swamp it. */
  onItsPath(state) {
    if (this.friction || !this.lower || !this.upper) return state;
    const [first, now] = [this.states[0], state].map((each) => this.outerParts(each).map(Math.abs));
    const major = first[0] > first[1] ? 0 : 1;
    const distance = Math.sqrt(Math.abs(first[0] - first[1])) * Math.sqrt(first[0] + first[1]);
    if (now[major]) state[2 * major] *= Math.hypot(now[1 - major], distance) / now[major];
    return state;
  }

  advanced(state, interval) {
    const { series, moments, inverses, lower, upper, slip } = this;
    const [omega, quaternion] = [series.slice(0, 3), series.slice(3, 7)];
    const [slipping, turning] = [series.slice(7, 10), series.slice(10)];
    const gaps = [-upper, lower + upper, -lower];
    for (let i = 0; i < 7; i++) series[i][0] = state[i];
    for (let k = 0; k < ORDER; k++) {
      // Seen from the body, dL/dt = L × ω. Friction lets the frame slip past ω in proportion to that.
      const change = XYZ.map((i) => gaps[i] * productTerm(omega[(i + 1) % 3], omega[(i + 2) % 3], k));
      for (let i = 0; i < 3; i++) {
        slipping[i][k] = slip * change[i];
        turning[i][k] = omega[i][k] + slipping[i][k];
      }
      let scalar = 0;
      for (let i = 0; i < 3; i++) {
        const [p, q] = [(i + 1) % 3, (i + 2) % 3];
        if (slip) change[i] += moments[p] * productTerm(omega[p], slipping[q], k);
        if (slip) change[i] -= moments[q] * productTerm(omega[q], slipping[p], k);
        omega[i][k + 1] = (change[i] * inverses[i]) / (k + 1);
        const across = productTerm(quaternion[p], turning[q], k) - productTerm(quaternion[q], turning[p], k);
        quaternion[i][k + 1] = (productTerm(quaternion[3], turning[i], k) + across) / (2 * (k + 1));
        scalar -= productTerm(quaternion[i], turning[i], k);
      }
      quaternion[3][k + 1] = scalar / (2 * (k + 1));
    }
    return state.map((_, i) => series[i].reduceRight((total, term) => total * interval + term));
  }

  /** The index of the last step that is not after `time`. */
  stepAt(time) {
    let [low, high] = [0, this.times.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      [low, high] = this.times[middle] <= time ? [middle, high] : [low, middle];
    }
    return low;
  }

  stateAt(time) {
    const step = this.stepAt(time);
    return this.advanced(this.states[step], time - this.times[step]);
  }

  /** ω, L over the largest moment, and the attitude's quaternion, all in the body's own x, y and z. */
  inBody(state) {
    const toBody = transposed(this.body.inertia.axes);
    const [omega, momentum] = [state, this.momentumOf(state)].map((v) => applied(toBody, v));
    return { omega, momentum, quaternion: [...applied(toBody, state.slice(3)), state[6]] };
  }
}
