"""How likely two people are to be together: by shared motion, or by a shared focus."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from hri_social_nav.arrays import Booleans, Floats
from hri_social_nav.groups.history import STANDING, WALKING, Pairs

SHORTEST_STRIDE, USUAL_STRIDE, LONGEST_STRIDE = 0.35, 0.72, 1.0
"""How far ahead (m) a standing person's focus may lie. It is long only where there is room."""
LOYALTY = 0.35
"""Log-odds in favour of staying together, so that groups do not flicker."""
ACQUAINTANCE = 0.3
"""A newcomer's velocity is unreliable for this long (s), and they join nobody."""
SLOW_PACE = 0.3
"""Added to the pace (m/s) that drift is measured against: people who stand also sway."""
SETTLING = 1.5
"""Two who have both stood for this long (s) have come to rest."""
THIRD_PARTY = 0.2
"""At rest, each metre by which someone else is nearer adds this much to a pair's distance."""
TURNED_AWAY = -0.6
"""Companions part when they face outwards by more than this sine, on average."""
USUAL_CROWD = 8.0


@dataclass(frozen=True)
class GroupModel:
    """The fitted parameters, from `python -m benchmarks.groups_fit`.

    Attributes:
        company_distance: The mean distance (m) at which two who move alike get even odds.
        drift_cost: Metres taken off that when they drift apart as fast as they walk.
        company_slope: Log-odds a metre.
        company_chaining: How far a link to one member is a link to all (0 to 1), in a usual crowd.
        crowd_caution: What is taken off that when the crowd grows by a factor of e.
        focus_gap: The distance (m) between the foci of two who stand, at even odds.
        focus_slope: Log-odds a metre.
        focus_chaining: As `company_chaining`, for people who stand.
    """

    company_distance: float = 1.43
    drift_cost: float = 1.36
    company_slope: float = 5.02
    company_chaining: float = 0.78
    crowd_caution: float = 0.64
    focus_gap: float = 0.68
    focus_slope: float = 6.47
    focus_chaining: float = 0.27

    def judge(
        self, pairs: Pairs, were_together: Booleans, companions: Booleans
    ) -> tuple[Floats, Floats]:
        """Each pair's probability of being together, and its chaining.

        `companions` have walked together at some time.
        """
        apart = pairs.distance + self.drift_cost * pairs.drift / (SLOW_PACE + pairs.pace)
        company = self.company_slope * (self.company_distance - apart)
        # Once two have come to rest, how they got there no longer counts against them.
        distance = np.minimum(np.abs(pairs.offset), pairs.distance)
        apart = distance + THIRD_PARTY * (distance - pairs.room)
        nearness = self.company_slope * (self.company_distance - apart)
        nearness = np.where(pairs.rest >= SETTLING, nearness, company)

        gap, inwards = _foci(pairs)
        focus = self.focus_slope * (self.focus_gap - gap)
        facing = ~np.isnan(pairs.headings).any(axis=1)
        # A facing that was only assumed can rule a pair out, but not in.
        focus = np.where(facing, focus, np.minimum(focus, nearness))
        # Companions who stop need not look at each other.
        focus = np.where(companions & (inwards > TURNED_AWAY), np.maximum(focus, nearness), focus)
        standing = np.clip((WALKING - pairs.speed) / (WALKING - STANDING), 0.0, 1.0)
        odds = company + standing * (focus - company) + LOYALTY * were_together

        caution = self.crowd_caution * np.log(pairs.crowd / USUAL_CROWD)
        chaining = np.clip(self.company_chaining - caution, 0.0, 1.0)
        chaining += standing * (facing & ~companions) * (self.focus_chaining - chaining)
        return expit(odds) * (pairs.age >= ACQUAINTANCE), chaining


def _foci(pairs: Pairs) -> tuple[Floats, Floats]:
    """How near two people's foci come, and how they face: from -1, back to back, to 1.

    Whoever's facing is unknown looks at the other.
    """
    towards = np.exp(1j * np.angle(pairs.offset))
    first, second = np.where(np.isnan(pairs.headings), towards[:, None] * (1, -1), pairs.headings).T
    closing = first - second
    best = (pairs.offset * closing.conj()).real / (np.abs(closing) ** 2 + 1e-9)
    longest = np.clip(pairs.room / 2, USUAL_STRIDE, LONGEST_STRIDE)
    gap = np.abs(pairs.offset - np.clip(best, SHORTEST_STRIDE, longest) * closing)
    return gap, (towards * closing.conj()).real / 2
