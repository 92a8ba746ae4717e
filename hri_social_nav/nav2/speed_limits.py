"""The lowest of several speed limits, in the form that Nav2 takes."""

from __future__ import annotations

import json
import math
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from hri_social_nav.errors import InputError
from hri_social_nav.output import replacing


class Limit(NamedTuple):
    """The fields of a nav2_msgs/SpeedLimit."""

    speed_limit: float
    percentage: bool


NO_LIMIT = Limit(0.0, percentage=False)


class OtherLimits:
    """The last limit of each other writer.

    They write only on change, so a `memory` file carries their limits over a restart.
    """

    def __init__(self, writers: Collection[str], memory: Path | None = None) -> None:
        self._memory = memory
        self._limits: dict[str, Limit] = {}
        if memory and memory.exists():
            try:
                saved = json.loads(memory.read_text()).items()
                self._limits = {name: Limit(*limit) for name, limit in saved if name in writers}
            except (ValueError, TypeError, AttributeError):
                raise InputError(
                    f'{memory}: holds no speed limits. Set speed_limit_memory to a new file.'
                ) from None

    def add(self, writer: str, limit: Limit) -> None:
        """Take in a limit; 0 withdraws it. Nonsense changes nothing."""
        if not 0 <= limit.speed_limit < math.inf or self._limits.get(writer) == limit:
            return
        self._limits[writer] = limit
        if self._memory:
            with replacing(self._memory) as draft:
                draft.write_text(json.dumps(self._limits))

    def lowest(self, ours: float | None, max_speed: float) -> Limit:
        """The minimum with our limit in m/s.

        It is a percentage where it can be: RPP and MPPI take m/s above their top speed as an
        order to go faster. Another writer's m/s must hold even if `max_speed` is wrong.
        """
        limits = [limit for limit in self._limits.values() if limit.speed_limit]
        if ours is not None:
            limits.append(Limit(100 * ours / max_speed, percentage=True))
        if not limits:
            return NO_LIMIT
        if all(limit.percentage for limit in limits):
            return min(limits)
        speeds = (value * max_speed / 100 if percentage else value for value, percentage in limits)
        return Limit(min(speeds), percentage=False)
