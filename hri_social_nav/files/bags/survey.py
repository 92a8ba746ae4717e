"""Play a whole bag, only to see how it goes."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from hri_social_nav.errors import InputError
from hri_social_nav.files.bags.findings import why_nobody
from hri_social_nav.files.bags.plan import make_plan
from hri_social_nav.files.bags.player import Player
from hri_social_nav.files.bags.reader import Topic, open_bag
from hri_social_nav.files.bags.topics import people_candidates
from hri_social_nav.files.options import BagOptions


@dataclass(frozen=True)
class Survey:
    """What a bag holds.

    Attributes:
        candidates: The topics that may hold people, the likeliest first.
        player: After the last message; None if the bag could not be played.
        problem: Why there are no people, with the remedy; empty if there are some.
    """

    topics: dict[str, Topic]
    duration: float
    candidates: list[str]
    player: Player | None
    problem: str


def survey(path: Path, options: BagOptions) -> Survey:
    """Raises only for what cannot be opened as a bag."""
    with open_bag(path, options.msg_paths) as bag:
        try:
            player = Player(bag, make_plan(bag, options))
            deque(player.frames(), maxlen=0)
            problem = why_nobody(player)
        except InputError as error:
            player, problem = None, str(error)
        return Survey(bag.topics, bag.duration, people_candidates(bag.topics), player, problem)
