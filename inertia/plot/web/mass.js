// Physics: the covariance C and the inertia tensor I of a solid with point masses on it.
import { angleBetweenLines, dot, eigenpairs, matrixOf, minus, plus, ROUNDING, scaled, sum, XYZ } from "./algebra.js";

export const AXIS_NAMES = ["smallest", "middle", "largest"];
const TIE = 1e-6; // as in mass/principal.py

/** The total mass, the centre, and each part's offset from the centre. */
function centered(parts) {
  const mass = sum(parts.map((part) => part.mass));
  // Measuring from one of the parts keeps the digits of a small body that lies far from the origin.
  const anchor = parts.reduce((heaviest, part) => (part.mass > heaviest.mass ? part : heaviest)).center;
  const arms = parts.map((part) => minus(part.center, anchor));
  const shift = arms.map((arm, k) => scaled(arm, parts[k].mass / mass)).reduce(plus);
  return { mass, center: plus(anchor, shift), offsets: arms.map((arm) => minus(arm, shift)) };
}

/** C = Σ m r rᵀ / M, with its eigenvalues from the largest down. */
function pcaOf(parts) {
  const { mass, center, offsets } = centered(parts);
  const term = (part, r, i, j) => (part.mass / mass) * (r[i] * r[j] + (part.covariance?.[i][j] ?? 0));
  const matrix = matrixOf((i, j) => sum(parts.map((part, k) => term(part, offsets[k], i, j))));
  const pairs = eigenpairs(matrix, -1);
  return { center, matrix, ...pairs, ties: tiesOf(pairs.values) };
}

/** I = Σ m (r² 1 − r rᵀ), with its eigenvalues from the smallest up. It makes no use of C. */
function inertiaOf(parts) {
  const { mass, center, offsets } = centered(parts);
  const perMass = (r, i, j) => (i === j ? r[(i + 1) % 3] ** 2 + r[(i + 2) % 3] ** 2 : -r[i] * r[j]);
  const term = (part, r, i, j) => part.mass * perMass(r, i, j) + (part.tensor?.[i][j] ?? 0);
  const matrix = matrixOf((i, j) => sum(parts.map((part, k) => term(part, offsets[k], i, j))));
  return { mass, center, matrix, ...eigenpairs(matrix, 1) };
}

/** For each axis, the axes whose variance equals its own, itself included. */
function tiesOf(variances) {
  const tiedToNext = (i) =>
    variances[i] - variances[i + 1] <= TIE * (variances[i] + variances[i + 1]) + ROUNDING * variances[0];
  const group = [0, Number(!tiedToNext(0)), Number(!tiedToNext(0)) + Number(!tiedToNext(1))];
  return XYZ.map((i) => XYZ.filter((j) => group[j] === group[i]));
}

function symmetryOf({ values, ties }) {
  if (values[0] === 0) return "point";
  if (values[1] + values[2] <= ROUNDING * values[0]) return "linear";
  return ["asymmetric", "symmetric", "spherical"][ties[1].length - 1];
}

/** The largest angle by which an axis that one side fixes misses being a principal direction of the other. */
function largestAngle(one, other) {
  const miss = (i) => {
    const [axis, tie] = [one.axes[i], other.ties[i]];
    const nearest = tie.map((j) => scaled(other.axes[j], dot(axis, other.axes[j]))).reduce(plus);
    return dot(nearest, nearest) ? angleBetweenLines(axis, nearest) : Math.PI / 2;
  };
  return Math.max(0, ...XYZ.filter((i) => one.ties[i].length === 1).map(miss));
}

/**
 * Both sides for a solid, which may be null, and point masses [x, y, z, m]. With `bare`, the PCA that is shown
 * counts each point, and each vertex of the solid, once.
 */
export function analyze(solid, masses, bare = false) {
  const points = masses.map(([x, y, z, mass]) => ({ mass, center: [x, y, z] }));
  const parts = solid ? [solid, ...points] : points;
  const weighted = pcaOf(parts);
  const inertia = { ...inertiaOf(parts), ties: weighted.ties };
  const positions = [...(solid ? [solid.vertices] : []), ...points.map((point) => ({ ...point, mass: 1 }))];
  const pca = bare ? pcaOf(positions) : weighted;
  const angle = Math.max(largestAngle(pca, inertia), largestAngle(inertia, pca));
  return { solid, masses, pca, inertia, angle, variances: weighted.values, symmetry: symmetryOf(weighted) };
}
