"""How a body lies: `orient`, `align`, scans, resting poses and boxes."""
