"""Choose the reader that a path needs."""

from __future__ import annotations

from pathlib import Path

from hri_social_nav.files.table import read_table
from hri_social_nav.people.model import Scene


def read_scenes(path: str | Path, *, fps: float | None = None) -> list[Scene]:
    """Read a table or a bag. `fps` turns frame numbers into seconds."""
    return read_table(Path(path), fps)
