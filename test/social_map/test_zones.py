import numpy as np
import pytest
from matplotlib.path import Path
from support.crowds import crowd, frame_of

from hri_social_nav import InputError, SocialMap
from hri_social_nav.social_map import PaperSettings, Settings
from hri_social_nav.social_map.zones import find_zones, zone_levels

NAN = np.nan


def zones_of(people, level=None, **options):
    zones = find_zones(SocialMap().fit(people, **options), frame_of(people))
    return [zone for zone in zones if level in (None, zone.level)]


def signed_area(ring):
    x, y = (ring - ring[0]).T
    return (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


@pytest.mark.parametrize('place', [(0, 0), (1.23, -4.56), (683_211.3, 9_412_345.6)])
def test_a_lone_person_has_halls_distances(place):
    zones = zones_of([[*place, NAN, 0, 0]])
    assert [zone.level for zone in zones] == ['intimate', 'personal', 'social']
    for zone, distance in zip(zones, (0.45, 1.2, 3.6), strict=True):
        assert np.linalg.norm(zone.outline - place, axis=1) == pytest.approx(distance, abs=0.01)
        assert (zone.members, zone.moving, zone.holes) == (('0',), False, ())


def test_facing_expands_the_front_and_leaves_the_rear():
    for zone, distance in zip(zones_of([[0, 0, 0, 0, 0]]), (0.45, 1.2, 3.6), strict=True):
        assert zone.outline[:, 0].min() == pytest.approx(-distance, abs=0.02)
        assert zone.outline[:, 0].max() > distance + 0.1


@pytest.mark.parametrize('seed', range(6))
def test_outlines_lie_on_their_level_and_hold_their_members(seed):
    people = crowd(seed, 30, 10 + 10 * seed)
    social_map, levels = SocialMap().fit(people), zone_levels(Settings())
    for zone in zones_of(people):
        inside = Path(zone.outline).contains_points(people[:, :2])
        assert signed_area(zone.outline) > 0
        for hole in zone.holes:
            assert signed_area(hole) < 0
            inside &= ~Path(hole).contains_points(people[:, :2])
        assert zone.members == tuple(map(str, np.flatnonzero(inside)))
        for ring in zone.outline, *zone.holes:
            assert np.array_equal(ring[0], ring[-1])
            ratio = social_map.sociality(ring) / levels[zone.level]
            assert np.abs(np.log(ratio)).max() < (0.6 if zone.level == 'social' else 0.1)


def test_a_ring_of_people_has_a_hole_and_its_guest_a_zone_of_their_own():
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    ring = [[4 * np.cos(angle), 4 * np.sin(angle), NAN, 0, 0] for angle in angles]
    guest, circle = sorted(
        zones_of([[0, 0, NAN, 0, 0], *ring], 'personal'), key=lambda zone: len(zone.members)
    )
    assert (guest.members, guest.holes) == (('0',), ())
    assert (len(circle.members), len(circle.holes)) == (20, 1)


def test_zones_merge_as_people_meet():
    counts = [
        len(zones_of([[0, 0, NAN, 0, 0], [gap, 0, NAN, 0, 0]])) for gap in (1e7, 9, 5, 2, 0.6)
    ]
    assert counts == [6, 6, 5, 4, 3]


def test_dancers_move_even_if_their_centre_does_not():
    people = [[0, 0, 0, 0, 0.6], [0.8, 0, np.pi, 0, -0.6], [9, 0, 0, 0.05, 0]]
    moving = {zone.members: zone.moving for zone in zones_of(people, 'personal')}
    assert moving == {('0', '1'): True, ('2',): False}


def test_a_doubtful_person_has_no_intimate_zone():
    zones = zones_of([[0, 0, NAN, 0, 0]], certainty=[0.4])
    assert [zone.level for zone in zones] == ['personal', 'social']


def test_nobody_has_no_zones():
    assert zones_of([]) == []


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(InputError, match='one crowd spans'):
        zones_of([[step, step, NAN, 0, 0] for step in range(0, 1000, 4)])
    with pytest.raises(InputError, match='no calibrated levels'):
        find_zones(SocialMap(PaperSettings()), frame_of([]))
