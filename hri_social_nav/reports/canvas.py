"""A view from above, in metres: a raster with lines, people and labels on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from PIL import Image

from hri_social_nav.arrays import Floats
from hri_social_nav.people.model import Robot

Bounds = tuple[float, float, float, float]
"""xmin, ymin, xmax, ymax."""
Colour = Any
"""Whatever Matplotlib takes for a colour."""

INK, PERSON, ROBOT = '#22262b', '#1b2a49', '#00a3a3'
_SHADES = LinearSegmentedColormap.from_list('field', ['#6fa8dc00', '#6fa8dcff'])
_HALO = [withStroke(linewidth=1.8, foreground='white')]
_DPI = 100
# Pixels around the plot.
_LEFT, _RIGHT, _BOTTOM, _TOP = 84, 76, 78, 34
_CIRCLE = np.exp(2j * np.pi * np.arange(20) / 20)
_SHOULDERS = 0.13 * _CIRCLE.real + 0.23j * _CIRCLE.imag
_NOSE = np.array([0.06 + 0.12j, 0.3, 0.06 - 0.12j])
_CHASSIS = np.array([0.38, 0.18 + 0.26j, -0.28 + 0.26j, -0.28 - 0.26j, 0.18 - 0.26j])


class Raster(NamedTuple):
    """Values from 0 to 1, rows along y. `origin` is the outer corner of cell (0, 0)."""

    values: Floats
    origin: tuple[float, float]
    resolution: float


class Line(NamedTuple):
    """A polyline through (k, 2) points. Its width is in points, and less in a wide view."""

    points: Floats
    colour: Colour
    width: float = 1.0


class Label(NamedTuple):
    """Plain text just above a point."""

    x: float
    y: float
    text: str
    colour: Colour = INK


@dataclass(frozen=True)
class Sketch:
    """What one picture shows. `people` has rows of x, y, yaw (NaN: unknown), vx, vy."""

    bounds: Bounds
    title: str = ''
    raster: Raster | None = None
    lines: Sequence[Line] = ()
    people: Floats = field(default_factory=lambda: np.empty((0, 5)))
    robot: Robot | None = None
    labels: Sequence[Label] = ()


class Canvas:
    """Draws sketches. Axes and legend are drawn again only when the bounds change."""

    def __init__(
        self, legend: Mapping[str, Colour], raster_name: str = 'sociality', side: int = 720
    ) -> None:
        """Name the lines' colours and the raster. The plot's longer side has `side` pixels."""
        self._legend, self._raster_name, self._side = legend, raster_name, side
        self._bounds: Bounds | None = None

    def draw(self, sketch: Sketch) -> Image.Image:
        """The picture. Bounds of equal shape give pictures of equal size."""
        if sketch.bounds != self._bounds:
            self._lay_out(sketch.bounds)
        self._surface.restore_region(self._background)
        for artist in self._artists(sketch):
            self._axes.draw_artist(artist)
            artist.remove()
        return Image.fromarray(np.asarray(self._surface.buffer_rgba())).convert('RGB')

    def _lay_out(self, bounds: Bounds) -> None:
        left, bottom, right, top = self._bounds = bounds
        scale = self._side / max(right - left, top - bottom)
        width, height = round((right - left) * scale), round((top - bottom) * scale)
        # Symbols grow when their true size would be too small to see.
        self._zoom = max(1.0, 20 / scale)
        whole = np.array(
            [max(width + _LEFT + _RIGHT, 680, 120 * len(self._legend)), height + _BOTTOM + _TOP]
        )
        start = _LEFT + (whole[0] - width - _LEFT - _RIGHT) // 2
        figure = Figure(tuple(whole / _DPI), _DPI)
        self._surface: Any = FigureCanvasAgg(figure)

        def add_axes(x: int, pixels: int) -> Any:
            box = np.array([x, _BOTTOM, pixels, height]) / np.tile(whole, 2)
            axes = figure.add_axes(tuple(box))
            axes.tick_params(labelsize=8, color='0.6')
            for spine in axes.spines.values():
                spine.set_color('0.75')
            return axes

        bar = add_axes(start + width + 14, 12)
        bar.imshow(np.c_[0:1:256j], _SHADES, aspect='auto', origin='lower', extent=(0, 1, 0, 1))
        bar.set_xticks([])
        bar.yaxis.tick_right()
        bar.yaxis.set_label_position('right')
        bar.set_ylabel(self._raster_name, size=9)
        self._axes = add_axes(start, width)
        self._axes.set(xlim=(left, right), ylim=(bottom, top), autoscale_on=False)
        self._axes.ticklabel_format(style='plain', useOffset=False)
        self._axes.grid(color='0.94')
        self._axes.set_xlabel('x (m)', size=9)
        self._axes.set_ylabel('y (m)', size=9)
        keys = [Line2D([], [], color=c, lw=2.5, label=name) for name, c in self._legend.items()]
        keys.append(Line2D([], [], color=PERSON, marker='o', ls='', label='person'))
        keys.append(Line2D([], [], color=ROBOT, marker='s', ls='', label='robot'))
        figure.legend(
            handles=keys, loc='lower center', ncol=len(keys), frameon=False,
            fontsize=9, handlelength=1.2, handletextpad=0.5, columnspacing=1.2,
        )  # fmt: skip
        self._surface.draw()
        self._background = self._surface.copy_from_bbox(figure.bbox)

    def _artists(self, sketch: Sketch) -> Iterator[Any]:
        axes = self._axes
        if sketch.raster is not None:
            values, (x, y), cell = sketch.raster
            extent = x, x + cell * values.shape[1], y, y + cell * values.shape[0]
            colours = _SHADES(values.astype(float), bytes=True)
            yield axes.imshow(
                colours, origin='lower', extent=extent, aspect='auto', interpolation='nearest'
            )
        yield from (axes.add_artist(shape) for shape in self._shapes(sketch))
        for x, y, text, colour in sketch.labels:
            yield axes.text(
                x, y + 0.26 * self._zoom, _plain(text), color=colour, size=8,
                ha='center', va='bottom', clip_on=True, path_effects=_HALO,
            )  # fmt: skip
        yield axes.text(0, 1.012, _plain(sketch.title), transform=axes.transAxes, va='bottom')

    def _shapes(self, sketch: Sketch) -> Iterator[Any]:
        moving = sketch.people[np.hypot(*sketch.people[:, 3:].T) > 0.2]
        strides = [Line(np.array([s[:2], s[:2] + 0.7 * s[3:]]), PERSON, 1.0) for s in moving]
        lines = [*sketch.lines, *strides]
        yield LineCollection(
            [line.points for line in lines],
            colors=[line.colour for line in lines],
            linewidths=[line.width / min(self._zoom, 3) for line in lines],
            capstyle='round',
            joinstyle='round',
        )
        known = np.isfinite(sketch.people[:, 2])
        facing = sketch.people[known]
        yield self._symbols(facing, _NOSE, PERSON)
        yield self._symbols(facing, _SHOULDERS, PERSON)
        yield self._symbols(sketch.people[~known], 0.18 * _CIRCLE, PERSON)
        if sketch.robot is not None:
            outline = _CHASSIS if np.isfinite(sketch.robot.yaw) else 0.3 * _CIRCLE
            yield self._symbols(np.array([sketch.robot]), outline, ROBOT)

    def _symbols(self, states: Floats, outline: Floats, colour: Colour) -> PolyCollection:
        x, y, yaw = states.T[:3, :, None]
        corners = x + 1j * y + self._zoom * np.exp(1j * np.nan_to_num(yaw)) * outline
        polygons = list(np.stack([corners.real, corners.imag], axis=-1))
        return PolyCollection(polygons, facecolors=colour, edgecolors='white', linewidths=0.6)


def _plain(text: str) -> str:
    """Text that Matplotlib does not take for mathematics."""
    return text.replace('$', r'\$')
