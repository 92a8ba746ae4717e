"""Group detection: F1 on data that the fit has not seen, stability and speed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from benchmarks.common import cpu_seconds, data_folder, print_table
from benchmarks.group_labels import STANDING_SETS, WALKING_SETS, LabelledSet, f1, load
from benchmarks.groups_fit import Search
from hri_social_nav.arrays import Integers
from hri_social_nav.groups import GroupTracker
from hri_social_nav.groups.model import GroupModel
from hri_social_nav.groups.recording import recorded_groups
from hri_social_nav.people.model import Frame, Scene
from hri_social_nav.people.playback import frames

TARGETS = {'eth': 0.88, 'zara01': 0.94, 'students03': 0.85, 'cocktail': 0.88, 'poster': 0.70}
Found = list[list[list[str]]]


def by_distance(frame: Frame) -> Integers:
    """The baseline: chains of people within 1.25 m and 0.5 m/s of each other."""
    tree = cKDTree(frame.states[:, :2])
    near = tree.sparse_distance_matrix(tree, 1.25, output_type='coo_matrix')
    velocity = frame.states[:, 3:]
    near.data = np.linalg.norm(velocity[near.row] - velocity[near.col], axis=1) < 0.5
    near.eliminate_zeros()
    return connected_components(near, directed=False)[1]


def baseline(scene: Scene) -> Found:
    found = []
    for frame in frames(scene):
        seen = frame.seen == frame.t
        ids, labels = (
            np.array(frame.ids)[seen],
            by_distance(replace(frame, states=frame.states[seen])),
        )
        found.append([ids[labels == label].tolist() for label in set(labels)])
    return found


def ours(scene: Scene, model: GroupModel | None = None) -> Found:
    return [list(groups.values()) for _, groups in recorded_groups(scene, model)]


def changes(scene: Scene, found: Found) -> float:
    """How often a person's partners change, per 100 sightings. Arrivals and departures aside."""
    starts = np.unique(scene.t, return_index=True)[1]
    partners = [
        {scene.ids[who]: {scene.ids[who]} for who in rows}
        | {name: set(group) for group in groups for name in group}
        for rows, groups in zip(np.split(scene.who, starts[1:]), found, strict=True)
    ]
    changed = 0
    for before, after in pairwise(partners):
        stayed = before.keys() & after.keys()
        changed += sum(before[name] & stayed != after[name] & stayed for name in stayed)
    return 100 * changed / len(scene.t)


def score_rows(sets: dict[str, LabelledSet]) -> Iterator[list[object]]:
    search = Search(sets)
    # Each recording is cut into four stretches of time, and alternate ones make a fold.
    odd = {n: np.arange(len(s.truth)) * 4 // len(s.truth) % 2 == 1 for n, s in sets.items()}
    on_odd, on_even = search.fit(odd), search.fit({name: ~mask for name, mask in odd.items()})
    for name, labelled in sets.items():
        scene, tally = labelled.scene, labelled.tally
        on_others = search.fit({other: slice(None) for other in sets if other != name})
        positions = replace(scene, states=scene.states * (1, 1, np.nan, np.nan, np.nan))
        tallies = [
            np.where(odd[name][:, None], tally(ours(scene, on_even)), tally(ours(scene, on_odd))),
            tally(ours(scene, on_others)),
            tally(ours(scene)),
            tally(ours(positions)),
            tally(baseline(scene)),
        ]
        yield [name, TARGETS[name], *('{:.3f} / {:.3f}'.format(*f1(t)) for t in tallies)]


def crowd(count: int, area_each: float) -> list[Frame]:
    """One second at 20 Hz of couples, half of them talking and half walking."""
    rng = np.random.default_rng(count)
    couples = count // 2
    centres = rng.uniform(0, (count * area_each) ** 0.5, (couples, 2)) @ (1, 1j)
    across = np.exp(2j * np.pi * rng.random(couples))
    walking = np.tile(np.arange(couples) % 2, 2)
    start = np.concatenate([centres - 0.4 * across, centres + 0.4 * across])
    velocity = 1.2j * np.tile(across, 2) * walking
    yaw = np.angle(np.where(walking, velocity, np.concatenate([across, -across])))
    ids, result = tuple(map(str, range(count))), []
    for t in np.arange(20) / 20:
        at = start + t * velocity
        states = np.column_stack([at.real, at.imag, yaw, velocity.real, velocity.imag])
        result.append(Frame(t, ids, states, np.ones(count), np.full(count, t)))
    return result


def _track(scene: list[Frame]) -> None:
    tracker = GroupTracker()
    for frame in scene:
        tracker.update(frame)


def _chain(scene: list[Frame]) -> None:
    for frame in scene:
        by_distance(frame)


def speed_rows() -> Iterator[list[object]]:
    for count, area_each in [(10, 8), (50, 8), (200, 8), (2000, 8), (100, 1), (2000, 1)]:
        scene = crowd(count, area_each)
        taken = cpu_seconds(partial(_track, scene), partial(_chain, scene), repeats=5)
        own, peer = (1e3 * seconds / len(scene) for seconds in taken)
        yield [count, area_each, own, peer, own / peer]


def main() -> None:
    header = ['people', 'm² each', 'ms a frame', 'distance rule', 'ratio']
    print_table('Group tracking speed (target: about 1 ms for 50 people)', header, speed_rows())
    data = data_folder()
    sets = {name: load(data, name) for name in WALKING_SETS + STANDING_SETS}
    print_table(
        'Changes of partners per 100 sightings',
        ['set', 'groups', 'distance rule', 'labels'],
        (
            [name, *(changes(s.scene, f) for f in (ours(s.scene), baseline(s.scene), s.truth))]
            for name, s in sets.items()
        ),
    )
    columns = ['unseen times', 'unseen set', 'defaults (seen)', 'defaults, positions only']
    header = ['set', 'target', *columns, 'distance rule']
    print_table('Group F1 at T=2/3 / T=1', header, score_rows(sets))


if __name__ == '__main__':
    main()
