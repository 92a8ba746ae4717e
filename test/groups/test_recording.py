from dataclasses import replace

from support.actors import during, record, talkers

from hri_social_nav.groups.recording import recorded_groups


def test_people_who_are_stamped_in_turn_are_listed_in_turn():
    scene = record(talkers(1.0), 2)
    listed = [groups for _, groups in recorded_groups(replace(scene, t=scene.t + 0.03 * scene.who))]
    assert listed[-4:] == [{1: ['a']}, {1: ['b']}] * 2


def test_someone_whose_partner_is_missing_is_no_group():
    actors = talkers(1.0)
    actors['b'] = during(0, 0.95, actors['b'])
    listed = [groups for _, groups in recorded_groups(record(actors, 2))]
    assert listed == [{1: ['a', 'b']}] * 10 + [{}] * 10
