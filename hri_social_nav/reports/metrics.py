"""How close the robot came to people, under the names that HuNavSim's evaluator uses.

As there, distances are gaps between bodies, and intrusions are percentages of the time that the
nearest gap spent in one of Hall's bands.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hri_social_nav.people.model import Frame, Robot

ROBOT_RADIUS = 0.3
PERSON_RADIUS = 0.25
BANDS = {'intimate': 0.45, 'personal': 1.2, 'social': 3.6}

_NAMES = (*BANDS, 'public')
_EDGES = tuple(BANDS.values())
_CONTACT = 0.02
_GROUP_CENTRE_AHEAD = 1.5
_WALKING = 0.2
_STANDING = 0.01
# A frame never stands for more time than this (s): nothing is known of a silence.
_LONGEST_STEP = 2.0


@dataclass
class Intrusion:
    """One stay of the robot in a person's personal space. `distance` is between centres."""

    id: str
    start_t: float
    end_t: float
    closest_t: float
    distance: float
    level: str


class Proxemics:
    """The figures of one scene, gathered frame by frame.

    Attributes:
        sighted: The distance to each person who was seen anew in the latest frame.
    """

    def __init__(
        self, robot_radius: float = ROBOT_RADIUS, person_radius: float = PERSON_RADIUS
    ) -> None:
        self.robot_radius = robot_radius
        self.bodies = robot_radius + person_radius
        self.closest = math.inf
        self.intrusions: list[Intrusion] = []
        self.sums: dict[str, float] = defaultdict(float)
        self.sighted: dict[str, float] = {}
        self._staying: dict[str, Intrusion] = {}
        self._seen: dict[str, float] = {}
        self._last: tuple[float, Robot] | None = None
        self._first_rates: dict[str, float] | None = None

    def add(self, frame: Frame, groups: Iterable[Sequence[str]] = ()) -> float:
        """Count a frame, whose `groups` list ids. Returns the nearest person's distance, or inf."""
        robot = frame.robot
        if robot is None:
            self._last, self.sighted = None, {}
            return math.inf
        states = dict(zip(frame.ids, frame.states.tolist(), strict=True))
        distances = {name: math.dist(state[:2], robot[:2]) for name, state in states.items()}
        self._note_sightings(frame, distances)
        nearest = min(distances.values(), default=math.inf)
        speed = math.hypot(robot.vx, robot.vy)
        rates = {'time': 1.0, 'speed': speed, 'still': float(speed < _STANDING)}
        if distances:
            gap = max(nearest - self.bodies, 0.0)
            rates |= {'company': 1.0, 'gap': gap, _band(gap): 1.0}
        centres = [_centre([states[name] for name in members]) for members in groups]
        if centres:
            gap = min(math.dist(centre, robot[:2]) for centre in centres) - self.robot_radius
            rates[f'group_{_band(gap)}'] = 1.0
        self._integrate(frame.t, robot, rates)
        return nearest

    def figures(self) -> dict[str, float | None]:
        """See `combined`."""
        return combined([self])

    def _note_sightings(self, frame: Frame, distances: dict[str, float]) -> None:
        """Only sightings set records: a prediction may walk where the person did not."""
        seen = dict(zip(frame.ids, frame.seen.tolist(), strict=True))
        staying = {name: stay for name, stay in self._staying.items() if name in seen}
        self.sighted = {
            name: distances[name] for name in seen if seen[name] != self._seen.get(name)
        }
        for name, distance in self.sighted.items():
            self.closest = min(self.closest, distance)
            gap = distance - self.bodies
            if gap >= BANDS['personal']:
                staying.pop(name, None)
                continue
            if name not in staying:
                staying[name] = Intrusion(name, frame.t, frame.t, frame.t, math.inf, '')
                self.intrusions.append(staying[name])
            stay = staying[name]
            stay.end_t = frame.t
            if distance < stay.distance:
                stay.closest_t, stay.distance = frame.t, distance
                stay.level = 'contact' if gap < _CONTACT else _band(gap)
        self._seen, self._staying = seen, staying

    def _integrate(self, t: float, robot: Robot, rates: dict[str, float]) -> None:
        """A frame stands for the step before it, and a first frame for the step after."""
        if self._last is None:
            self._first_rates = rates
        else:
            step = min(t - self._last[0], _LONGEST_STEP)
            self.sums['path'] += math.dist(robot[:2], self._last[1][:2])
            for name, rate in [*rates.items(), *(self._first_rates or {}).items()]:
                self.sums[name] += rate * step
            self._first_rates = None
        self._last = t, robot


def combined(scenes: Sequence[Proxemics]) -> dict[str, float | None]:
    """The figures of several scenes together; None where nothing was there to measure.

    All names are HuNavSim's but `closest_distance`, which is between centres, and `contacts`.
    """

    def total(name: str) -> float:
        return sum(scene.sums.get(name, 0.0) for scene in scenes)

    def mean(name: str, over: str = 'time', scale: float = 1.0) -> float | None:
        return scale * total(name) / total(over) if total(over) else None

    met = [scene for scene in scenes if scene.closest < math.inf]
    contacts = sum(stay.level == 'contact' for scene in met for stay in scene.intrusions)
    bands = [*BANDS, *(f'group_{band}' for band in BANDS)]
    return {
        'closest_distance': min((scene.closest for scene in met), default=None),
        'minimum_distance_to_people': min(
            (max(scene.closest - scene.bodies, 0.0) for scene in met), default=None
        ),
        'avg_distance_to_closest_person': mean('gap', over='company'),
        **{f'{band}_space_intrusions': mean(band, scale=100) for band in bands},
        'contacts': contacts if met else None,
        'path_length': total('path') if total('time') else None,
        'time_not_moving': total('still') if total('time') else None,
        'avg_robot_linear_speed': mean('speed'),
    }


def _band(gap: float) -> str:
    return _NAMES[bisect_right(_EDGES, gap)]


def _centre(members: list[list[float]]) -> tuple[float, float]:
    """The mean of the points ahead of the members; who has no direction counts in place."""
    total = 0j
    for x, y, yaw, vx, vy in members:
        total += complex(x, y)
        heading = math.atan2(vy, vx) if math.isnan(yaw) and math.hypot(vx, vy) > _WALKING else yaw
        if not math.isnan(heading):
            total += _GROUP_CENTRE_AHEAD * complex(math.cos(heading), math.sin(heading))
    return total.real / len(members), total.imag / len(members)
