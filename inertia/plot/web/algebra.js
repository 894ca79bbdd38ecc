// Vectors are arrays of three numbers, matrices are arrays of three rows, and quaternions are [x, y, z, w].

export const ROUNDING = 16 * Number.EPSILON;
export const XYZ = [0, 1, 2];
export const ZERO = [0, 0, 0];
export const IDENTITY = XYZ.map((i) => XYZ.map((j) => Number(i === j)));

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const plus = (u, v) => [u[0] + v[0], u[1] + v[1], u[2] + v[2]];
export const minus = (u, v) => [u[0] - v[0], u[1] - v[1], u[2] - v[2]];
export const scaled = (v, factor) => [v[0] * factor, v[1] * factor, v[2] * factor];
export const dot = (u, v) => u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
export const cross = (u, v) => [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
export const norm = (v) => Math.hypot(...v);
export const unit = (v) => scaled(v, 1 / (norm(v) || 1));
export const angleBetweenLines = (u, v) => Math.atan2(norm(cross(u, v)), Math.abs(dot(u, v)));

export const matrixOf = (entry) => XYZ.map((i) => XYZ.map((j) => entry(i, j)));
export const transposed = (matrix) => matrixOf((i, j) => matrix[j][i]);
export const applied = (matrix, v) => matrix.map((row) => dot(row, v));
export const product = (a, b) => matrixOf((i, j) => a[i][0] * b[0][j] + a[i][1] * b[1][j] + a[i][2] * b[2][j]);

/** The index of the entry of largest size. Among entries that only rounding tells apart, it is the first. */
export function largestEntry(v) {
  const largest = Math.max(...v.map(Math.abs));
  return v.findIndex((entry) => Math.abs(entry) >= (1 - 1e-9) * largest);
}

/** A right-handed frame, as rows, whose third row lies along `direction`. */
export function frameAbout(direction) {
  if (!norm(direction)) return IDENTITY;
  const third = unit(direction);
  const first = unit(cross(IDENTITY[(largestEntry(third) + 2) % 3], third));
  return [first, cross(third, first), third];
}

export function rotationOf([x, y, z, w]) {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
    [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
    [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
  ];
}

/**
 * The eigenvalues and eigenvectors (as rows) of a symmetric matrix that has no negative eigenvalue, by Jacobi's
 * rotations. `order` is 1 for ascending and -1 for descending. The signs are those of the Python library.
 */
export function eigenpairs(matrix, order) {
  let [rest, vectors] = [matrix, IDENTITY];
  const noise = Number.EPSILON * sum(XYZ.map((i) => matrix[i][i]));
  // Each sweep of three rotations doubles the number of right digits, so eight sweeps are plenty.
  for (let step = 0; step < 24; step++) {
    const [p, q] = [step % 3, (step + 1) % 3];
    if (Math.abs(rest[p][q]) <= noise) continue;
    const angle = Math.atan((2 * rest[p][q]) / (rest[p][p] - rest[q][q])) / 2;
    const turn = IDENTITY.map((row) => [...row]);
    [turn[p][p], turn[p][q]] = [Math.cos(angle), Math.sin(angle)];
    [turn[q][p], turn[q][q]] = [-Math.sin(angle), Math.cos(angle)];
    rest = product(product(turn, rest), transposed(turn));
    vectors = product(turn, vectors);
  }
  const gap = (i, j) => (Math.abs(rest[i][i] - rest[j][j]) > 16 * noise ? rest[i][i] - rest[j][j] : 0);
  const sorted = [...XYZ].sort((i, j) => order * gap(i, j));
  const [first, second] = sorted.map((i) => scaled(vectors[i], Math.sign(vectors[i][largestEntry(vectors[i])])));
  return { values: sorted.map((i) => Math.max(rest[i][i], 0)), axes: [first, second, cross(first, second)] };
}
