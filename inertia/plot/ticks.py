"""Ticks and labels for 3-D axes, which keep clear of one another from any side and at any size."""

import math
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.ticker import Locator
from mpl_toolkits.mplot3d import Axes3D, proj3d

_METRES = {3: "km", -3: "mm", -6: "µm", -9: "nm", -12: "pm"}
_STEPS = (1, 2, 5, 10, 20, 50, 3, 4, 15, 25, 30, 40)  # the roundest first


def label_axes(ax: Axes3D, unit: str) -> None:
    """Name x, y and z. A very small or large scene's power of ten goes into the unit."""
    size = max(np.ptp(limits) for limits in (ax.get_xlim(), ax.get_ylim(), ax.get_zlim()))
    power = 0 if 0.02 <= size < 5000 else 3 * math.floor(math.log10(5 * size) / 3)
    if power:
        unit = _METRES[power] if unit == "m" and power in _METRES else f"1e{power} {unit}".strip()
    for index, axis in enumerate((ax.xaxis, ax.yaxis, ax.zaxis)):
        ticks = _RoomyTicks(ax, index, 10.0**power)
        axis.set_major_locator(ticks)
        axis.set_major_formatter(lambda value, _, ticks=ticks: ticks.text(value))
        axis.set_label_text("xyz"[index] + (f" [{unit}]" if unit else ""))


class _RoomyTicks(Locator):
    """As many round numbers as fit along the edge as it is seen, and none at a corner, where two edges' would meet."""

    def __init__(self, ax: Axes3D, index: int, unit: float) -> None:
        self._ax, self._index, self._unit = ax, index, unit
        self._font = rcParams["font.size"] / 10

    def text(self, value: float) -> str:
        return f"{round(value / self._unit, 9) + 0.0:.12g}".replace("-", "−")

    def __call__(self) -> Any:
        limits = np.sort([self._ax.get_xlim(), self._ax.get_ylim(), self._ax.get_zlim()])
        (low, high), ends = limits[self._index], limits[:, [0, 0]]
        ends[self._index] = low, high
        x, y, _ = proj3d.proj_transform(*ends, self._ax.get_proj())
        points = np.ptp(self._ax.transData.transform(np.column_stack([x, y])), axis=0) * 72 / self._ax.figure.dpi
        decade, choices = 10.0 ** math.floor(math.log10((high - low) / 7)), []
        for step in decade * np.array(_STEPS):
            ticks = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
            label = (
                6.5 * max(map(len, map(self.text, ticks)), default=0) + 8,
                12,
            )  # width and height, in points of a 10-point font
            room = (high - low) / max((points / self._font / label).max(), 1e-9)
            margin = min(0.35 * room, 0.2 * (high - low))
            ticks = ticks[(low + margin <= ticks) & (ticks <= high - margin)]
            if len(ticks) <= 6:
                choices.append(ticks if step >= room else ticks[np.abs(ticks - (low + high) / 2).argsort()[:1]])
        return max(choices, key=lambda ticks: min(len(ticks), 2))  # the first with two, which give the scale
