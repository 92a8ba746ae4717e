from collections import Counter

import numpy as np
import pytest
from support.meetings import meeting, passes

from benchmarks import encounters as benchmark
from benchmarks.encounter_scenes import scene_of
from hri_social_nav.encounters import load_formulas
from hri_social_nav.encounters.recorded import judge_frames, judge_tracks
from hri_social_nav.encounters.signals import Walk
from hri_social_nav.encounters.training import learn_formulas
from hri_social_nav.encounters.words import describe
from hri_social_nav.errors import InputError
from hri_social_nav.files import read_scenes
from hri_social_nav.people.playback import frames

GOOD = passes(30)


def verdicts(formulas, scenes):
    return Counter(each.verdict for s in scenes for each in judge_frames(formulas, frames(s)))


def test_thirty_passes_teach_how_much_room_people_give():
    formulas = learn_formulas(GOOD)
    assert verdicts(formulas, passes(20, sides=(1, -1), seed=1))['satisfied'] >= 19
    assert verdicts(formulas, [meeting(), meeting(0.35)]) == {'violated': 2}
    wide = learn_formulas(passes(12, 1.2, 1.4))
    assert verdicts(wide, [meeting(0.6)]) == {'violated': 1}


def test_contacts_are_never_learned_as_good_and_that_is_said(caplog):
    learn_formulas(GOOD[:10])
    assert 'rejects' not in caplog.text
    formulas = learn_formulas(passes(10, 0.15, 0.25))
    assert 'rejects 10 of its own 10 passes' in caplog.text
    assert verdicts(formulas, [meeting(0.25)]) == {'violated': 1}


def test_sides_and_their_shares_can_be_kept():
    one_sided = learn_formulas(GOOD, either_side=False)
    assert verdicts(one_sided, [meeting(0.7)]) == {'satisfied': 1}
    assert verdicts(one_sided, [meeting(-0.7)]) == {'violated': 1}
    mixed = learn_formulas(passes(12, sides=(1, 1, 1, -1)), either_side=False)
    assert mixed.formulas[0].formula.children[0].shares == (0.25, 0.75)


def test_negatives_tighten_the_formula():
    close = passes(10, 0.52, 0.55, seed=2)
    assert verdicts(learn_formulas(GOOD), close) == {'satisfied': 10}
    tight = learn_formulas(GOOD, passes(10, 0.52, 0.55, seed=3))
    assert verdicts(tight, close)['violated'] >= 9
    assert verdicts(tight, passes(40, 0.65, seed=4))['satisfied'] >= 36


@pytest.mark.parametrize(
    ('arguments', 'message'),
    [
        ((GOOD[:5],), 'too few encounters: 5'),
        ((GOOD[:10], (), 95), 'acceptance is 95'),
        ((GOOD[:10], [meeting(speed=0)]), 'nobody approaches'),
        ((GOOD[:10], [scene_of({'a': ([0, 1], [0, 1])})]), 'only one .* has a robot'),
        (([scene_of({'a': ([0], [0])})],), 'too few samples'),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        learn_formulas(*arguments)


def test_walks_are_resampled_from_their_own_first_stamp():
    scene = scene_of({'a': ([5, 5.25], [0, 1 + 2j]), 'b': ([3], [7j])})
    signals, starts = Walk(channels=('x', 'y', 'vx', 'vy')).of_tracks([scene])
    expected = [[0, 0, 0, 0], [0.4, 0.8, 4, 8], [0.8, 1.6, 4, 8], [1, 2, 2, 4]]
    np.testing.assert_allclose(signals[0], expected)
    np.testing.assert_allclose(signals[1], [[0, 7, 0, 0]])
    assert starts.tolist() == [5, 3]


def test_a_walk_that_ends_holds_its_last_position():
    formulas = load_formulas('linard2021')
    scene = scene_of({'a': ([0, 0.5], [0, 1.2j]), 'b': ([0, 1e9], [1.2j, 1.2j])})
    assert judge_tracks(formulas, [scene]).violated_t.tolist() == [5, 5]


@pytest.mark.parametrize(('name', 'counts'), [('avoiding', (494, 320)), ('colliding', (20, 107))])
def test_linard2021_gives_the_published_counts(data, name, counts):
    scenes = read_scenes(data / 'kth-encounters' / f'{name}.csv')
    found = judge_tracks(load_formulas('linard2021'), scenes).verdict
    assert (found.count('satisfied'), found.count('violated')) == counts


def test_the_bundled_formulas_are_what_learning_gives(data):
    names = [name for names in benchmark.SCENARIOS.values() for name in names]
    scenes = [scene for name in names for scene in read_scenes(data / 'navwareset' / f'{name}.csv')]
    learned, bundled = learn_formulas(scenes), load_formulas('default')
    assert describe(learned).splitlines()[1:] == describe(bundled).splitlines()[1:]


@pytest.mark.usefixtures('data')
def test_targets_hold_on_scenes_not_used_for_learning():
    folds = list(benchmark.folds())
    for kind, allowed in [('head-on', 6), ('crossing', 10)]:
        real, courses = benchmark.real_passes(folds, kind), benchmark.straight_courses(folds, kind)
        assert np.mean([each.monitored for each in real]) >= 0.95
        assert benchmark.alarms(real) <= allowed
        assert benchmark.alarms(courses, benchmark.DEADLINES[kind]) >= 95
