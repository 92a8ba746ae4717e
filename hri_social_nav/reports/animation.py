"""Pictures to files: one as a still, several as an animation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from hri_social_nav.errors import InputError
from hri_social_nav.output import replacing

_SUFFIXES = ('.gif', '.png')
# Pillow's numbers: their names differ between releases.
_MOST_COVERAGE = 1
_NO_DITHER: Any = 0


def write_animation(path: Path, pictures: Iterable[Image.Image], seconds_each: float) -> None:
    """Write at least one picture, all of one size, as a looping GIF or an animated PNG."""
    _check_suffix(path)
    with replacing(path) as draft:
        first, *rest = _in_one_palette(iter(pictures))
        first.save(
            draft, save_all=True, append_images=rest, duration=round(1000 * seconds_each), loop=0
        )


def write_still(path: Path, picture: Image.Image) -> None:
    """Write one picture as PNG or GIF."""
    _check_suffix(path)
    with replacing(path) as draft:
        picture.save(draft)


def _in_one_palette(pictures: Iterator[Image.Image]) -> Iterator[Image.Image]:
    """Colours that hold still neither flicker nor need storing again."""
    first = next(pictures)
    own = np.asarray(first.quantize(190, method=_MOST_COVERAGE).convert('RGB'))
    # Pillow matches colours roughly, and would take a near-white for the background.
    own = own[own.min(axis=2) < 248]
    # A coarse cube serves the colours that only later pictures have.
    cube = np.array(list(product((0, 85, 170, 255), repeat=3)), np.uint8)
    palette = Image.new('P', (1, 1))
    palette.putpalette(np.unique(np.vstack([own, cube]), axis=0).tobytes())
    for picture in chain([first], pictures):
        yield picture.quantize(palette=palette, dither=_NO_DITHER)


def _check_suffix(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f'{path}: unknown picture format. End the name in .png or .gif.')
