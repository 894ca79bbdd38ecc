// Drawing: a 3-D view in plain WebGL. Meshes go to the graphics card once, so a frame only sets a few matrices.
import { applied, cross, minus, product, scaled, transposed } from "./algebra.js";
import { element, onDrag } from "./page.js";

const VERTEX_SHADER = `
  attribute vec3 position, normal;
  uniform mat3 turn;
  uniform vec3 shift, zoom;
  varying vec3 facing;
  void main() {
    facing = normalize(turn * normal);
    gl_Position = vec4((turn * position + shift) * zoom, 1.0);
  }`;
const FRAGMENT_SHADER = `
  precision mediump float;
  uniform vec3 color;
  varying vec3 facing;
  void main() {
    vec3 outward = normalize(facing.z < 0.0 ? -facing : facing);
    gl_FragColor = vec4(color * (0.72 + 0.4 * dot(outward, vec3(-0.36, 0.6, 0.71))), 1.0);
  }`;
const SIDES = 20;

/** A profile of [radius, z, normal's radius, normal's z], turned about z. Each corner has a position and a normal. */
function revolved(profile) {
  const corner = (ring, side) => {
    const [radius, z, outward, upward] = profile[ring];
    const [x, y] = [Math.cos((2 * Math.PI * side) / SIDES), Math.sin((2 * Math.PI * side) / SIDES)];
    return [radius * x, radius * y, z, outward * x, outward * y, upward];
  };
  const corners = [];
  for (let ring = 1; ring < profile.length; ring++) {
    for (let side = 0; side < SIDES; side++) {
      corners.push(corner(ring - 1, side), corner(ring - 1, side + 1), corner(ring, side));
      corners.push(corner(ring, side), corner(ring - 1, side + 1), corner(ring, side + 1));
    }
  }
  return new Float32Array(corners.flat());
}

const meridian = Array.from({ length: 13 }, (_, i) => [Math.sin((Math.PI * i) / 12), Math.cos((Math.PI * i) / 12)]);
export const BALL = revolved(meridian.map((point) => [...point, ...point]));
export const ROD = revolved([0, 1].map((z) => [1, z, 1, 0]));
export const CONE = revolved([0, 1].map((z) => [1 - z, z, 1, 0.1]));

/** A mesh with flat faces. */
export function faceted({ vertices, faces }) {
  const corners = faces.flatMap((face) => {
    const [a, b, c] = face.map((index) => vertices[index]);
    const normal = cross(minus(b, a), minus(c, a));
    return [...a, ...normal, ...b, ...normal, ...c, ...normal];
  });
  return new Float32Array(corners);
}

export class View {
  azimuth = -1.15;
  elevation = 0.55;
  radius = 1; // of the ball about the origin that fits the view
  labels = [];

  /** `gl` is null where the browser has no WebGL. `onChange` is called when the view is turned or resized. */
  constructor(canvas, onChange) {
    Object.assign(this, { canvas, width: 1, height: 1, gl: canvas.getContext("webgl") });
    if (!this.gl) return;
    this.prepare();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // asks to have it restored
    canvas.addEventListener("webglcontextrestored", () => {
      this.prepare();
      onChange();
    });
    new ResizeObserver(() => {
      [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
      [canvas.width, canvas.height] = [this.width, this.height].map((size) => size * Math.min(devicePixelRatio, 2));
      onChange();
    }).observe(canvas);
    onDrag(canvas, (right, down) => {
      this.azimuth -= right / 120;
      this.elevation = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.elevation + down / 120));
      onChange();
    });
  }

  prepare() {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [kind, source] of Object.entries({ VERTEX_SHADER, FRAGMENT_SHADER })) {
      const shader = gl.createShader(gl[kind]);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    for (const [index, name] of ["position", "normal"].entries()) {
      gl.bindAttribLocation(program, index, name);
      gl.enableVertexAttribArray(index);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    const names = ["turn", "shift", "zoom", "color"];
    this.uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
    this.buffers = new Map();
  }

  /** Its rows point right, up and at the viewer. There is no perspective, so a dragged mass stays under the finger. */
  get camera() {
    const [cosine, sine] = [Math.cos(this.azimuth), Math.sin(this.azimuth)];
    const toward = [cosine * Math.cos(this.elevation), sine * Math.cos(this.elevation), Math.sin(this.elevation)];
    return [[-sine, cosine, 0], cross(toward, [-sine, cosine, 0]), toward];
  }

  get pixelsPerUnit() {
    return Math.min(this.width, this.height) / 2 / this.radius;
  }

  /** The shift in the scene that looks like this one, in pixels. */
  fromScreen(right, down) {
    return applied(transposed(this.camera), scaled([right, -down, 0], 1 / this.pixelsPerUnit));
  }

  /** Puts an element of the page over a point of the scene, or `side` pixels to the right of it. */
  pin(target, point, side = 0) {
    const [right, up] = scaled(applied(this.camera, point), this.pixelsPerUnit);
    const [x, y] = [this.width / 2 + right + side, this.height / 2 - up];
    target.style.transform = `translate(${x}px, ${y}px) translate(-50%, -50%)`;
  }

  bind(mesh) {
    const { gl, buffers } = this;
    const isNew = !buffers.has(mesh);
    if (isNew) buffers.set(mesh, gl.createBuffer());
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers.get(mesh));
    if (isNew) gl.bufferData(gl.ARRAY_BUFFER, mesh, gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 24, 0);
    gl.vertexAttribPointer(1, 3, gl.FLOAT, false, 24, 12);
  }

  /** A scene has `items` of {mesh, matrix, at, color} and `labels` of {text, at, color}. */
  draw(scene) {
    const { gl, uniforms, camera, canvas, pixelsPerUnit } = this;
    if (!gl) return;
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniform3f(uniforms.zoom, (2 * pixelsPerUnit) / this.width, (2 * pixelsPerUnit) / this.height, -0.1);
    let bound = null;
    for (const { mesh, matrix, at, color } of scene.items) {
      if (mesh !== bound) this.bind(mesh);
      bound = mesh;
      const channels = [1, 3, 5].map((digit) => Number.parseInt(color.slice(digit, digit + 2), 16) / 255);
      gl.uniformMatrix3fv(uniforms.turn, false, transposed(product(camera, matrix)).flat());
      gl.uniform3fv(uniforms.shift, applied(camera, at));
      gl.uniform3fv(uniforms.color, channels);
      gl.drawArrays(gl.TRIANGLES, 0, mesh.length / 6);
    }
    for (const label of this.labels.splice(scene.labels.length)) label.remove();
    for (const [index, { text, at, color, side }] of scene.labels.entries()) {
      this.labels[index] ??= canvas.parentElement.appendChild(element("span", { className: "label" }));
      this.labels[index].textContent = text;
      this.labels[index].style.color = color;
      this.pin(this.labels[index], at, side);
    }
  }
}
