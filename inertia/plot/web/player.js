// Interface: plays a motion in the view and on the charts of player.html. The lab and the report both use it.
import { norm } from "./algebra.js";
import { drawChart, drawSphere } from "./charts.js";
import { byId, COLORS, element, formatted } from "./page.js";
import { BUILD_RADIUS, SPIN_RADIUS, spinScene } from "./scenes.js";
import { View } from "./view.js";

const EASY_RATES = [1, 12]; // rad/s. A spin outside this range is played faster or slower than real time.

export class Player {
  motion = null;
  time = 0;
  request = null; // for the next frame, while playing

  /** `drawAtRest` draws the view while there is no motion. */
  constructor(drawAtRest = () => {}) {
    this.drawAtRest = drawAtRest;
    this.view = new View(byId("view"), () => this.draw());
    byId("play").addEventListener("click", () => (this.request === null ? this.play() : this.pause()));
    byId("from").addEventListener("change", () => this.draw());
    byId("time").addEventListener("input", (event) => {
      this.pause();
      this.time = (this.motion.duration * event.target.value) / event.target.max;
      this.draw();
    });
    new ResizeObserver(() => this.drawCharts()).observe(byId("charts"));
  }

  /** Starts again with this motion, which is a spin about `axis`; or stops, if it is null. */
  load(motion, axis, axisNames) {
    Object.assign(this, { motion, axis, time: 0 });
    this.view.radius = motion ? SPIN_RADIUS : BUILD_RADIUS;
    if (!motion) return this.pause();
    const rate = norm(motion.states[0].slice(0, 3));
    this.speed = Math.min(Math.max(rate, EASY_RATES[0]), EASY_RATES[1]) / rate;
    byId("speed").textContent = this.speed === 1 ? "" : `Played at ${formatted(this.speed, 2)} × real time.`;
    const key = (name, i) => element("b", { style: `color: ${COLORS.axes[i]}` }, `━\u00a0${name} `);
    byId("key").replaceChildren(...axisNames.map(key));
    this.drawCharts();
  }

  drawCharts() {
    if (!this.motion) return;
    this.onChart = drawChart(byId("chart"), this.motion);
    this.onSphere = drawSphere(byId("sphere"), this.motion);
    this.draw();
  }

  draw() {
    const { motion, time } = this;
    if (!motion) return this.drawAtRest();
    const state = motion.stateAt(time);
    this.view.draw(spinScene(motion, state, motion.stepAt(time), this.axis, byId("from").value === "body"));
    const moveTo = ([x, y]) => `translate(${x}px, ${y}px)`;
    const onSphere = this.onSphere(state);
    byId("cursor").style.transform = moveTo(this.onChart(time));
    byId("marker").style.transform = moveTo(onSphere);
    byId("marker").style.opacity = onSphere[2] < 0 ? 0.35 : 1;
    const clock = `${motion.duration >= 1 && motion.duration < 1e4 ? time.toFixed(1) : formatted(time)} s`;
    byId("clock").textContent = clock;
    Object.assign(byId("time"), { value: (byId("time").max * time) / motion.duration, ariaValueText: clock });
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = null;
    byId("play").textContent = "Play";
  }

  play() {
    this.pause();
    let before = null;
    const frame = (now) => {
      // A hidden tab gets no frames, and must not jump ahead when it is shown again.
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
      this.time = (this.time + this.speed * seconds) % this.motion.duration;
      before = now;
      this.draw();
      this.request = requestAnimationFrame(frame);
    };
    this.request = requestAnimationFrame(frame);
    byId("play").textContent = "Pause";
  }
}
