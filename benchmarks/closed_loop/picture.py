"""The paths that the layers drove, side by side."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from benchmarks.closed_loop.results import Result
from benchmarks.closed_loop.scenarios import scenario

_STYLES = {
    'none': ('no layer', '#8a8a8a'),
    'gaussian': ('Gaussian layer', '#e08214'),
    'ours': ('hri_social_nav', '#1f66b3'),
}
_SHOWN = ('conversation', 'crossing')


def draw(results: dict[str, dict[str, list[Result]]], seeds: range, path: Path) -> None:
    """Of each scenario, the run in which our closest distance is the median."""
    figure = Figure(figsize=(10, 4.2), layout='constrained')
    for axes, name in zip(figure.subplots(1, len(_SHOWN)), _SHOWN, strict=True):
        order = np.argsort([result.proxemics.closest for result in results['ours'][name]])
        index = order[len(order) // 2]
        people = scenario(name, seeds[index]).people
        for layer, held in results.items():
            label, colour = _STYLES[layer.partition('-')[0]]
            result = held[name][index]
            t, x, y = result.track[:, :3].T
            label += f': closest {result.proxemics.closest:.2f} m, {result.seconds:.1f} s'
            axes.plot(x, y, color=colour, label=label)
            seconds = np.arange(t[-1])
            axes.plot(np.interp(seconds, t, x), np.interp(seconds, t, y), '.', color=colour)
            apart = [
                abs((people(now)[:, :2] - place) @ (1, 1j)) for now, *place in result.track[:, :3]
            ]
            step, who = np.unravel_index(np.argmin(apart), np.shape(apart))
            person = people(t[step])[who]
            axes.plot((x[step], person[0]), (y[step], person[1]), ':', color=colour)
            if person[3:].any():
                axes.add_patch(Circle(person[:2], 0.25, color=colour, alpha=0.45))
        trail = np.array([people(t) for t in range(25)])
        axes.plot(trail[:, :, 0], trail[:, :, 1], '.', color='black', markersize=2)
        for x, y, yaw, _, _ in people(6):
            axes.add_patch(Circle((x, y), 0.25, color='black'))
            axes.arrow(x, y, 0.35 * np.cos(yaw), 0.35 * np.sin(yaw), color='black', head_width=0.15)
        axes.set(title=name, aspect='equal', xlim=(-5.3, 5.3), ylim=(-3.4, 4.2), xlabel='m')
        axes.legend(fontsize=8, loc='best')
    figure.supxlabel(
        'A dot a second. Dotted lines mark the closest moment; pale discs, the walker then.', size=9
    )
    figure.savefig(path, dpi=100)
