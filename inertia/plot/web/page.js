// What the drawing and the interface share: the data from Python, and small helpers for text and elements.

export const DATA = JSON.parse(document.getElementById("data").textContent);
export const COLORS = DATA.colors;

export const byId = (id) => document.getElementById(id);

/** A new element. Children that are strings stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function formatted(number, digits = 3) {
  const rounded = Number(number.toPrecision(digits));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return (isPlain ? String(rounded) : rounded.toExponential()).replaceAll("-", "−");
}

/** Calls `move` with each shift of a pointer that went down on `target`, in pixels, and `end` when it lets go. */
export function onDrag(target, move, end = () => {}) {
  let last = null;
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    last = event;
  });
  target.addEventListener("pointermove", (event) => {
    if (event.pointerId !== last?.pointerId) return;
    move(event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  });
  target.addEventListener("lostpointercapture", () => {
    last = null;
    end();
  });
  // The arrow keys do the same.
  target.addEventListener("keydown", (event) => {
    const shift = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] }[event.key];
    if (!shift || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(...shift);
    end();
  });
}
