// Plays the spins that report.py has worked out. No physics is done here.
(async () => {
  "use strict";
  const [view, chart, play, slider, clock, choices] =
    ["view", "chart", "play", "frame", "clock", "choices"].map((id) => document.getElementById(id));
  const scene = JSON.parse(document.getElementById("scene").textContent);
  if (!scene) return;
  document.getElementById("spin").hidden = false;
  document.getElementById("caption").textContent = scene.caption;

  const IDENTITY = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
  const TRAIL = 130; // frames
  const config = { displayModeBar: false, responsive: true, scrollZoom: false };
  let axis = 1;
  let request = null; // for the next frame, while playing

  const along = (row, point) => row[0] * point[0] + row[1] * point[1] + row[2] * point[2];
  const posed = (points, matrix) => matrix.map((row) => points.map((point) => along(row, point)));
  const tipOf = (arrow) => arrow.vertices.at(-1);

  function surface(mesh) {
    const [x, y, z] = posed(mesh.vertices, IDENTITY);
    const [i, j, k] = mesh.faces;
    // Normals shorter than the epsilons would be dropped, and fine triangles drawn dark.
    const lighting = { ambient: 0.55, diffuse: 0.6, specular: 0, facenormalsepsilon: 0, vertexnormalsepsilon: 0 };
    const facecolor = mesh.owners.map((owner) => mesh.colors[owner]);
    return { type: "mesh3d", x, y, z, i, j, k, facecolor, lighting, flatshading: true, hoverinfo: "skip" };
  }

  function label(arrow, text, textposition) {
    const [x, y, z] = posed([tipOf(arrow)], IDENTITY);
    const textfont = { size: 24, color: arrow.colors[0] };
    return { type: "scatter3d", mode: "text", x, y, z, text: [text], textposition, textfont, hoverinfo: "skip" };
  }

  function show(frame) {
    const spin = scene.spins[axis];
    const recent = spin.turns.slice(Math.max(frame - TRAIL, 0), frame + 1);
    const moved = [
      posed(scene.body.vertices, spin.turns[frame]),
      posed(scene.omega.vertices, spin.omega[frame]),
      posed([tipOf(scene.omega)], spin.omega[frame]),
      [0, 1, 2].map((row) => recent.map((turn) => along(turn[row], scene.axes[axis].bead))),
    ];
    const [x, y, z] = [0, 1, 2].map((row) => moved.map((coordinates) => coordinates[row]));
    slider.value = frame;
    clock.textContent = `t = ${spin.times[frame].toFixed(2)} s`;
    Plotly.restyle(view, { x, y, z }, [0, 1, 2, 3]);
    Plotly.relayout(chart, { "shapes[0].x0": spin.times[frame], "shapes[0].x1": spin.times[frame] });
  }

  function pause() {
    cancelAnimationFrame(request);
    request = null;
    play.textContent = "Play";
  }

  function resume() {
    const { times } = scene.spins[axis];
    const perMillisecond = (times.length - 1) / times.at(-1) / 1000;
    const [first, started] = [Number(slider.value), performance.now()];
    const step = () => {
      show((first + Math.round((performance.now() - started) * perMillisecond)) % times.length);
      request = requestAnimationFrame(step);
    };
    play.textContent = "Pause";
    step();
  }

  function choose(chosen) {
    const playing = request !== null;
    pause();
    axis = chosen;
    const { times, rates } = scene.spins[axis];
    const lines = scene.axes.map(({ name, color }, i) => ({ x: times, y: rates[i], name, mode: "lines", line: { color } }));
    Plotly.react(chart, lines, {
      margin: { l: 55, r: 10, t: 30, b: 45 },
      font: { size: 14 },
      legend: { orientation: "h", y: 1.15 },
      xaxis: { title: { text: "time [s]" }, range: [0, times.at(-1)] },
      yaxis: { title: { text: "ω along each axis [rad/s]" } },
      shapes: [{ type: "line", yref: "paper", x0: 0, x1: 0, y0: 0, y1: 1, line: { width: 1.5 } }],
    }, { ...config, staticPlot: true });
    Plotly.restyle(view, { "line.color": scene.axes[axis].color }, [3]);
    slider.max = times.length - 1;
    show(0);
    if (playing) resume();
  }

  const hidden = { visible: false, range: [-2, 2], showspikes: false };
  await Plotly.newPlot(view, [
    surface(scene.body),
    surface(scene.omega),
    label(scene.omega, "ω ", "middle left"),
    { type: "scatter3d", mode: "lines", x: [0], y: [0], z: [0], line: { width: 4 }, hoverinfo: "skip" },
    surface(scene.momentum),
    label(scene.momentum, " L", "middle right"),
  ], {
    margin: { l: 0, r: 0, t: 0, b: 0 },
    showlegend: false,
    scene: {
      xaxis: { ...hidden }, yaxis: { ...hidden }, zaxis: { ...hidden }, aspectmode: "cube", hovermode: false,
      camera: { eye: { x: 0.6, y: -0.95, z: 0.42 }, center: { x: 0, y: 0, z: 0.09 } },
    },
  }, config);
  // Plotly records the camera only when a drag ends, so each frame drawn during one would put it back.
  view.on("plotly_relayouting", (change) => {
    if (change["scene.camera"]) view.layout.scene.camera = change["scene.camera"];
  });

  scene.spins.forEach((spin, index) => {
    const input = Object.assign(document.createElement("input"), { type: "radio", name: "axis", checked: index === axis });
    input.addEventListener("change", () => choose(index));
    const choice = choices.appendChild(document.createElement("label"));
    choice.style.color = scene.axes[index].color;
    choice.append(input, ` ${spin.label}`);
  });
  play.addEventListener("click", () => (request === null ? resume() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(Number(slider.value));
  });
  choose(axis);
})();
