// Interface: the lab. Every control changes `settings`, and `refresh` makes the page follow them.
import { applied, norm, plus, ROUNDING, scaled, transposed, XYZ } from "./algebra.js";
import { AXIS_NAMES, analyze } from "./mass.js";
import { Motion, nudgedOmega } from "./motion.js";
import { byId, COLORS, DATA, element, onDrag } from "./page.js";
import { Player } from "./player.js";
import { axisNames, massesCsv, massHeadings, motionCsv, showBody, showSpin } from "./results.js";
import { buildScene, framingOf, inScene } from "./scenes.js";
import {
  BadInput,
  COLUMNS,
  checkedOmega,
  defaults,
  fromLink,
  MOST_MASSES,
  readNumber,
  readSetting,
  toLink,
} from "./settings.js";
import { predict, tellingDuration } from "./stability.js";

let settings = defaults();
let body = null;
let framing = null;
let held = null; // the position of the mass that is being dragged, before rounding
let sharing = false;

const hasAddress = location.protocol !== "about:"; // a page inside a notebook has none
const player = new Player(drawAtRest);
const all = (selector) => [...document.querySelectorAll(selector)];
const preset = () => DATA.bodies[settings.body];
const typicalSize = () => framingOf(body).size || norm(body.inertia.center) || 0.1;

function say(message) {
  byId("message").textContent = message;
}

function drawAtRest() {
  if (!body) return;
  player.view.draw(buildScene(body, framing, player.view));
  for (const [k, handle] of all(".handle").entries()) player.view.pin(handle, inScene(settings.masses[k], framing));
}

/** ω along the principal axes. Of a typed one, the parts that only rounding leaves are dropped. */
function startingOmega() {
  const { axis, omega, rate, nudge } = settings;
  if (axis !== "typed") return nudgedOmega(body, AXIS_NAMES.indexOf(axis), rate, nudge);
  return applied(body.inertia.axes, omega).map((part) => (Math.abs(part) > ROUNDING * norm(omega) ? part : 0));
}

function motionOfSettings() {
  const [omega, { friction, duration }] = [startingOmega(), settings];
  return new Motion(body, omega, friction, duration ?? tellingDuration(body, omega, friction));
}

/** `typedIn` is a field that the user is typing in, which must be left as it is. */
function refresh(typedIn = null) {
  const { solid, units } = preset();
  if (solid && !solid.vertices) settings.pca = "mass";
  body = analyze(solid, settings.masses, settings.pca === "positions");
  if (!held) framing = framingOf(body);
  if (body.symmetry === "point") settings.tab = "build";
  if (settings.axis !== "typed" && body.symmetry !== "point") {
    const omega = applied(transposed(body.inertia.axes), startingOmega());
    settings.omega = omega.map((part) => Number(part.toPrecision(6)));
  }
  showControls(typedIn);
  showBody(body, units, settings.pca === "positions");
  if (settings.tab === "spin") {
    const [motion, prediction] = [motionOfSettings(), predict(body, startingOmega(), settings.friction)];
    showSpin(motion, prediction);
    player.load(motion, prediction.axis, axisNames(body));
  } else {
    player.load(null);
    drawAtRest();
  }
  if (!held) showLink();
}

function showLink() {
  const address = `${location.href.split("#")[0]}#${toLink(settings)}`;
  byId("link").value = address;
  if (hasAddress) history.replaceState(null, "", address);
}

function showControls(typedIn) {
  const { solid, units } = preset();
  const panel = sharing ? "share" : settings.tab;
  Object.assign(document.body.dataset, { tab: settings.tab, panel, axis: settings.axis });
  for (const tab of all("nav button")) tab.ariaPressed = tab.value === panel;
  if (byId("masses").rows.length !== settings.masses.length) {
    byId("masses").replaceChildren(...settings.masses.map(massRow));
    byId("handles").replaceChildren(...settings.masses.map(massHandle));
  }
  const show = (field, value) => {
    field.ariaInvalid = false;
    if (field !== typedIn) field.value = value ?? "";
  };
  for (const field of all("[data-setting]")) show(field, settings[field.dataset.setting]);
  for (const [i, field] of all("#omega input").entries()) show(field, settings.omega[i]);
  for (const [k, field] of all("#masses input").entries()) show(field, settings.masses.flat()[k]);
  for (const radio of all("[name=axis]")) radio.checked = radio.value === settings.axis;
  for (const [i, name] of axisNames(body).entries()) all("#axes span")[i].textContent = name;
  for (const [i, heading] of massHeadings(units).entries()) all("#mass-table th[scope=col]")[i].textContent = heading;
  for (const button of all("#masses button")) button.disabled = !solid && settings.masses.length === 1;
  byId("from").value = settings.from;
  byId("bare").checked = settings.pca === "positions";
  byId("bare").disabled = Boolean(solid && !solid.vertices);
  byId("no-vertices").hidden = !byId("bare").disabled;
  byId("mass-table").hidden = byId("save-masses").disabled = !settings.masses.length;
  byId("only-points").hidden = !solid;
  byId("save-motion").disabled = byId("to-spin").disabled = body.symmetry === "point";
}

/** A good number takes effect as it is typed. A bad one gets its message when the field is left, or on Enter. */
function onTyping(field, take) {
  const attempt = (event) => {
    try {
      const before = toLink(settings);
      take(field.value);
      field.ariaInvalid = false;
      say("");
      if (toLink(settings) !== before) refresh(field);
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      if (event.type === "input") return;
      field.ariaInvalid = true;
      say(`${error.message} The lab still uses the last good value.`);
    }
  };
  field.addEventListener("input", attempt);
  field.addEventListener("change", attempt);
}

function change(changes) {
  Object.assign(settings, changes);
  say("");
  refresh();
}

function massRow(_, k) {
  const fields = COLUMNS.map((name, i) => {
    const field = element("input", { ariaLabel: `${name} of point ${k + 1}`, autocomplete: "off" });
    onTyping(field, (text) => {
      settings.masses[k][i] = readNumber(text, i < 3 ? "position" : "mass");
    });
    return field;
  });
  const remove = element("button", { type: "button", ariaLabel: `Remove point ${k + 1}` }, "×");
  remove.addEventListener("click", () => {
    change({ masses: settings.masses.filter((_, other) => other !== k) });
    byId("add").focus();
  });
  return element("tr", {}, ...[`${k + 1}`, ...fields, remove].map((cell) => element("td", {}, cell)));
}

/** To about a thousandth of the body's size, which keeps the fields and the link short. */
function roundedPosition(position, size) {
  const step = 10 ** Math.floor(Math.log10(size / 200));
  return position.map((part) => Number((Math.round(part / step) * step).toPrecision(12)));
}

function massHandle(_, k) {
  const ariaLabel = `Point ${k + 1}. Drag it, or move it with the arrow keys.`;
  const handle = element("button", { type: "button", className: "handle", ariaLabel }, `${k + 1}`);
  const move = (right, down) => {
    const size = framing.size || typicalSize();
    framing = { ...framing, size };
    held = plus(held ?? settings.masses[k], scaled(player.view.fromScreen(right, down), size));
    settings.masses[k].splice(0, 3, ...roundedPosition(held, size));
    refresh();
  };
  onDrag(handle, move, () => {
    held = null;
    refresh();
  });
  return handle;
}

/** Each new mass goes to another place off the axes, so that it makes a difference. */
function addMass() {
  const count = settings.masses.length;
  if (count === MOST_MASSES) return say(`The lab takes at most ${MOST_MASSES} point masses. Remove one first.`);
  const angle = 0.6 + 2.4 * count;
  const offset = scaled([Math.cos(angle), Math.sin(angle), 0.5 * Math.cos(1.7 * count)], 0.75 * typicalSize());
  const position = roundedPosition(plus(body.inertia.center, offset), typicalSize());
  const mass = Number((body.inertia.mass / (count + 4)).toPrecision(1));
  change({ masses: [...settings.masses, [...position, mass]] });
  byId("mass-list").scrollTop = byId("mass-list").scrollHeight;
}

/** Another body replaces the masses, so those that the user placed are left in the browser's history. */
function chooseBody(key) {
  const keep = hasAddress && String(settings.masses) !== String(defaults(settings.body).masses);
  if (keep) history.pushState(null, "", location.href);
  change({ body: key, masses: defaults(key).masses });
  if (keep) say("This body replaces your masses. The browser's Back button brings them back.");
}

function playUnlessUnwanted() {
  if (player.motion && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
}

function openPanel(panel) {
  if (panel === "spin" && body.symmetry === "point") return say("A single point cannot spin. Add a mass first.");
  sharing = panel === "share";
  byId("stage").scrollIntoView({ block: "nearest" });
  if (sharing) return showControls();
  change({ tab: panel });
  playUnlessUnwanted();
}

function openLink() {
  let problem = "";
  try {
    settings = fromLink(location.hash.slice(1));
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    problem = `This link is damaged, so it was not opened. ${error.message} Ask for the link again.`;
  }
  sharing = false;
  refresh();
  say(problem);
  playUnlessUnwanted();
}

async function copyLink() {
  byId("link").select();
  try {
    await navigator.clipboard.writeText(byId("link").value);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("copied").textContent = "The link is selected. Copy it from the box.";
  }
}

function download(name, text) {
  element("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "text/csv" })) }).click();
}

byId("body").append(...Object.entries(DATA.bodies).map(([value, { name }]) => element("option", { value }, name)));
for (const i of XYZ) all("#axes span")[i].style.color = COLORS.axes[i];
document.body.classList.toggle("no-view", !player.view.gl);
byId("local-file").hidden = location.protocol.startsWith("http");
for (const field of all("input[data-setting]")) {
  onTyping(field, (text) => {
    settings[field.dataset.setting] = readSetting(field.dataset.setting, text);
  });
}
for (const [i, field] of all("#omega input").entries()) {
  onTyping(field, (text) => {
    settings.omega = checkedOmega(settings.omega.map((part, j) => (j === i ? readNumber(text, "omega") : part)));
  });
}
for (const button of all("[data-open]")) button.addEventListener("click", () => openPanel(button.value));
// These buttons hide themselves, so they hand the keyboard on.
byId("to-spin").addEventListener("click", () => all("[name=axis]:checked")[0].focus({ preventScroll: true }));
byId("to-share").addEventListener("click", () => byId("copy").focus({ preventScroll: true }));
byId("body").addEventListener("change", ({ target }) => chooseBody(target.value));
byId("add").addEventListener("click", addMass);
byId("bare").addEventListener("change", ({ target }) => change({ pca: target.checked ? "positions" : "mass" }));
byId("axes").addEventListener("change", ({ target }) => change({ axis: target.value }));
byId("from").addEventListener("change", ({ target }) => {
  settings.from = target.value;
  showLink();
});
byId("copy").addEventListener("click", copyLink);
byId("copy").addEventListener("blur", () => byId("copied").replaceChildren());
byId("save-masses").addEventListener("click", () => download("masses.csv", massesCsv(settings.masses, preset().units)));
byId("save-motion").addEventListener("click", () =>
  download("motion.csv", motionCsv(player.motion ?? motionOfSettings())),
);
byId("message").addEventListener("click", () => say(""));
window.addEventListener("hashchange", openLink);
openLink();
