// Interface: the lab's settings, as they are typed and as they stand in a link.
import { AXIS_NAMES } from "./mass.js";
import { DATA, formatted } from "./page.js";

export const MOST_MASSES = DATA.mostMasses;
export const COLUMNS = ["x", "y", "z", "mass"];

export class BadInput extends Error {}

// The wide limits only keep squares and products within floating point.
const NUMBERS = {
  position: { name: "A position", low: -1e50, high: 1e50 },
  mass: { name: "A mass", low: 1e-50, high: 1e50, range: "above 0, such as 0.1" },
  rate: { name: "The rate", low: 1e-6, high: 1e6 },
  nudge: { name: "The nudge", low: 0, high: 1 },
  friction: { name: "The friction", low: 0, high: 1 },
  omega: { name: "Each part of ω", low: -1e6, high: 1e6 },
  duration: { name: "The duration", low: 1e-9, high: 1e12 },
};
const CHOICES = {
  body: Object.keys(DATA.bodies),
  pca: ["mass", "positions"],
  axis: [...AXIS_NAMES, "typed"],
  from: ["space", "body"],
  tab: ["build", "spin"],
};

const quoted = (text) => `“${text.length > 24 ? `${text.slice(0, 24)}…` : text}”`;

export function readNumber(text, kind) {
  const { name, low, high, range = `from ${formatted(low)} to ${formatted(high)}` } = NUMBERS[kind];
  const typed = text.trim().replaceAll("−", "-");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(typed)) {
    throw new BadInput(`${quoted(typed)} can be read in two ways. Use a decimal point, or leave the comma out.`);
  }
  const number = /^[-+\d.,e]+$/i.test(typed) ? Number(typed.replace(",", ".")) : Number.NaN;
  if (number >= low && number <= high) return number;
  throw new BadInput(`${name} must be a number ${range}, not ${typed ? quoted(typed) : "empty"}.`);
}

export function checkedOmega(omega) {
  if (Math.hypot(...omega) >= NUMBERS.rate.low) return omega;
  throw new BadInput("With ω = 0 the body does not spin. Make one part of it 1e−6 or more.");
}

function readList(text, kinds) {
  const parts = text.split(",");
  if (parts.length !== kinds.length) throw new BadInput(`${quoted(text)} should be ${kinds.length} numbers.`);
  return parts.map((part, i) => readNumber(part, kinds[i]));
}

export function readSetting(key, text) {
  if (key === "omega") return checkedOmega(readList(text, ["omega", "omega", "omega"]));
  if (key === "duration" && !text.trim()) return null;
  if (key === "masses") {
    const rows = text ? text.split(";") : [];
    if (rows.length > MOST_MASSES) throw new BadInput(`The lab takes at most ${MOST_MASSES} point masses.`);
    return rows.map((row) => readList(row, ["position", "position", "position", "mass"]));
  }
  if (!Object.hasOwn(CHOICES, key)) return readNumber(text, key);
  if (CHOICES[key].includes(text)) return text;
  throw new BadInput(`This page has no ${key} called ${quoted(text)}.`);
}

export function defaults(body = CHOICES.body[0]) {
  const masses = DATA.bodies[body].masses.map((point) => [...point]);
  const spin = { axis: "middle", rate: 4, nudge: 0.01, omega: [0, 4, 0.04], friction: 0, duration: null };
  return { body, masses, pca: "mass", ...spin, from: "space", tab: "build" };
}

/** The part of a link after #. It ends with the tab, so a link that was cut short can be recognised. */
export function toLink(settings) {
  const text = (key, value) => (key === "masses" ? value.join(";") : String(value ?? "")).replaceAll("+", "");
  return Object.keys(defaults())
    .map((key) => `${key}=${text(key, settings[key])}`)
    .join("&");
}

export function fromLink(link) {
  if (!link) return defaults();
  const given = new URLSearchParams(link);
  const settings = defaults(given.has("body") ? readSetting("body", given.get("body")) : undefined);
  for (const [key, text] of given) {
    if (!Object.hasOwn(settings, key)) throw new BadInput(`There is no setting called ${quoted(key)}.`);
    settings[key] = readSetting(key, text);
  }
  if (!given.has("tab")) throw new BadInput("Its end is missing.");
  if (!DATA.bodies[settings.body].solid && !settings.masses.length) throw new BadInput("Its body has no mass.");
  return settings;
}
