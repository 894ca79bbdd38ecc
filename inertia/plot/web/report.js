// Interface: the report's three spins. Without WebGL, the still picture stays in their place.
import { analyze } from "./mass.js";
import { Motion, nudgedOmega } from "./motion.js";
import { byId, COLORS, DATA, element } from "./page.js";
import { Player } from "./player.js";

const player = new Player();

function choose(axis) {
  const body = analyze(DATA.body.solid, DATA.body.masses);
  player.load(new Motion(body, nudgedOmega(body, axis, DATA.rate, DATA.nudge), 0, DATA.duration), axis, DATA.names);
}

if (player.view.gl) {
  byId("player").hidden = false;
  for (const [axis, outcome] of DATA.outcomes.entries()) {
    // With autocomplete on, going Back would tick the last choice again, and not tell this script.
    const radio = element("input", { type: "radio", name: "axis", autocomplete: "off", checked: axis === 1 });
    radio.addEventListener("change", () => choose(axis));
    const words = ` ${DATA.names[axis]} moment: ${outcome}`;
    byId("choices").append(element("label", { style: `color: ${COLORS.axes[axis]}` }, radio, words));
  }
  choose(1);
}
