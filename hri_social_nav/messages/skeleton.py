"""Which way a skeleton faces."""

from __future__ import annotations

from collections.abc import Callable
from math import dist

from hri_social_nav.people.rigid import Vector

# Joint numbers, left then right: the shoulders, then the hips.
Pairs = tuple[tuple[int, int], ...]
COCO_FROM_ONE: Pairs = ((6, 7), (12, 13))
ZED_FORMATS: dict[int, Pairs] = {
    0: ((5, 2), (11, 8)),
    1: ((5, 12), (18, 22)),
    2: ((12, 13), (18, 19)),
}
# Outside this width (m), one joint's depth was taken from the background or from the other.
NARROWEST, WIDEST = 0.1, 0.8


def leftward(joint: Callable[[int], Vector | None], pairs: Pairs) -> Vector | None:
    """From the right side of the body to the left, by the first pair of plausible joints."""
    for numbers in pairs:
        left, right = map(joint, numbers)
        if left and right and any(left) and any(right) and NARROWEST < dist(left, right) < WIDEST:
            return left[0] - right[0], left[1] - right[1], left[2] - right[2]
    return None
