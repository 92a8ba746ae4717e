"""The replay report as one HTML file that needs no network."""

from __future__ import annotations

import html
import json
from importlib.resources import files
from string import Template
from typing import Any


def render(figures: dict[str, Any], timeline: str) -> str:
    """The page for the figures of report.json, and for the JSON of a `Timeline`."""

    def asset(name: str) -> str:
        return files(__name__).joinpath(name).read_text('utf-8')

    return Template(asset('report.html')).substitute(
        title=html.escape(figures['input']),
        style=asset('report.css'),
        script='\n'.join(map(asset, ['drawing.js', 'player.js', 'lists.js'])),
        figures=_inert(json.dumps(figures, allow_nan=False)),
        timeline=_inert(timeline),
    )


def _inert(text: str) -> str:
    """JSON in which no id can close the script element."""
    return text.replace('<', r'\u003c')
