import math

import numpy as np
import pytest

pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from support.rig import ROOM, standing

from hri_social_nav import SocialMap
from hri_social_nav.demo.grid_reader import GridReader
from hri_social_nav.demo.player import transform
from hri_social_nav.pipeline import message_parts
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.pipeline.settings import CostSettings
from hri_social_nav.ros.interfaces import LATCHED, make

NODE = 'social_costmap'
PEAK = CostSettings().peak_cost


def costly(grid, x, y):
    return (grid.at(x, y) or 0) > 0.8 * PEAK


def test_global_grid_follows_the_static_layer_contract(rig):
    cells = np.zeros((400, 400), np.int8)
    cells[:, 300:] = -1
    rig.odom = (1.0, 2.0, math.pi / 2)
    rig.start(NODE, cells=cells)
    rig.until(lambda: costly(rig.whole, 4.5, 5.0), 'cost', standing((3.0, -3.5)))

    latched = rig.whole.latest
    assert latched.header.frame_id == 'map'
    assert (latched.info.width, latched.info.origin) == (400, rig.map.info.origin)
    assert set(latched.data) == {-1}
    centres = -10 + 0.05 * (np.indices((400, 400))[::-1].reshape(2, -1).T + 0.5)
    exact = SocialMap().fit(standing((4.5, 5.0))).sociality(centres).reshape(400, 400)
    assert np.abs(rig.whole.cells.clip(0) / PEAK - exact)[:, :300].max() <= 0.02
    assert (rig.whole.cells[:, 300:] == -1).all(), 'unknown space must stay unknown'
    assert 0 not in rig.whole.cells

    (offer,) = rig.stage.node.get_publishers_info_by_topic('/social_costmap/global')
    assert offer.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
    assert offer.qos_profile.reliability == ReliabilityPolicy.RELIABLE

    rig.player.send_map(ROOM, cells)
    rig.until(rig.clear, 'an empty room', standing())
    assert rig.whole.grids == 1, 'an unchanged map needs no new grid'

    grown = Geometry(-12.0, -10.0, 0.05, 420, 500)
    rig.player.send_map(grown)
    rig.until(lambda: costly(rig.whole, 4.5, 5.0), 'cost on the new map', standing((3.0, -3.5)))
    assert (rig.whole.grids, rig.whole.cells.shape) == (2, (420, 500))
    rig.assert_unharmed()


def test_local_grid_needs_no_map_and_recentres_rarely(rig):
    rig.start(NODE, room=None)
    rig.stage.wait(lambda: rig.local.grids, 'a first grid without any input')
    assert rig.local.latest.header.frame_id == 'odom'
    origins = set()
    for x in np.arange(0, 12, 0.2):
        rig.robot = (x, 0.0, 0.0)
        rig.step(standing((14.0, 0.0)))
        origins.add(rig.local.geometry.x)
    rig.until(lambda: costly(rig.local, 14.0, 0.0), 'cost ahead', standing((14.0, 0.0)))
    assert 2 <= len(origins) <= 4
    assert rig.whole.grids == 0
    rig.until(lambda: rig.said('social_costmap: global grid', 'No map on /map'), 'a diagnosis')


def test_local_cost_never_blinks_when_the_grid_recentres(rig):
    grids = rig.collect('nav_msgs/msg/OccupancyGrid', 'social_costmap/local')
    rig.start(NODE, room=None)
    rig.until(lambda: grids and max(grids[-1].data) > 0, 'cost', standing((5.0, 1.0)))
    grids.clear()
    for x in np.arange(0, 5, 0.2):
        rig.robot = (x, 0.0, 0.0)
        rig.step(standing((5.0, 1.0)))
    rig.until(
        lambda: grids and grids[-1].info.origin.position.x > -8, 'a move', standing((5.0, 1.0))
    )
    assert all(max(grid.data) > 0.8 * PEAK for grid in grids)


def test_rolling_grids_in_patches(rig):
    rig.robot = (500.0, -300.0, 0.0)
    rig.start(NODE, room=None, global_mode='rolling', local_patches=True, local_size=12)
    person = standing((502.0, -300.0))
    rig.until(lambda: costly(rig.local, 502, -300) and costly(rig.whole, 502, -300), 'cost', person)
    assert rig.local.grids <= 2
    assert rig.local.patches
    rig.until(rig.clear, 'cost to clear')


def test_people_all_over_a_large_map_reach_a_reader_that_keeps_one_patch(rig):
    like_nav2 = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
    reader = GridReader(rig.stage, 'social_costmap/global', like_nav2)
    rig.start(NODE, room=Geometry(-50.0, -50.0, 0.05, 2000, 2000))
    places = [(-45.0, -45.0), (45.0, 44.0), (-18.0, 40.0), (2.0, 1.0)]
    rig.until(lambda: all(costly(reader, *place) for place in places), 'cost', standing(*places))
    rig.until(lambda: reader.cells.max() == -1, 'cost to clear', standing())


def test_pose_array_in_a_turning_sensor_frame(rig):
    rig.stage.start(NODE, use_sim_time=True, people_topics=['detections'])
    rig.stage.wait(lambda: rig.local.grids, 'the node')
    static = rig.stage.publisher('tf2_msgs/msg/TFMessage', 'tf_static', LATCHED)
    static.publish(transform(0.0, 'base_link', 'laser', (0.2, 0.0, 0.0)))
    late_and_best_effort = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
    poses = rig.stage.publisher('geometry_msgs/msg/PoseArray', 'detections', late_and_best_effort)
    rig.stage.wait(poses.get_subscription_count, 'the node to find the tracker')
    for step in range(30):
        x, yaw = 0.04 * step, 0.05 * step
        rig.robot = (x, 0.0, yaw)
        rig.step()
        seen = (3 + 2j - x) * np.exp(-1j * yaw) - 0.2
        head = message_parts.header(make, rig.t, 'laser')
        pose = message_parts.pose(make, seen.real, seen.imag)
        poses.publish(make('geometry_msgs/msg/PoseArray', header=head, poses=[pose]))
    rig.stage.wait(lambda: costly(rig.local, 3.0, 2.0), 'cost')
    ring = [rig.local.at(3 + math.cos(a), 2 + math.sin(a)) for a in np.arange(8) * math.pi / 4]
    assert np.ptp(ring) <= 8, 'someone who stands still has a round space'


def test_groups_and_zones_are_published(rig):
    groups = rig.collect('diagnostic_msgs/msg/DiagnosticArray', 'social_costmap/groups')
    zones = rig.collect('visualization_msgs/msg/MarkerArray', 'social_costmap/zones')
    rig.start(NODE)
    people = np.array([[2, 3, 0, 0, 0], [4, 3, math.pi, 0, 0], [-5, -5, 0, 0, 0]], float)
    rig.until(lambda: zones and groups and groups[-1].status, 'a group', people)
    rig.until(lambda: (rig.local.at(3.0, 3.0) or 0) > PEAK / 2, 'shared space', people)
    assert [pair.value for pair in groups[-1].status[0].values] == ['p0', 'p1']
    assert {'intimate', 'personal', 'social'} <= {marker.ns for marker in zones[-1].markers}


def test_namespace_and_wall_clock(stage):
    from hri_social_nav.demo.player import people_message

    stage.start(NODE, '-r', '__ns:=/robot1')
    grid = GridReader(stage, '/robot1/social_costmap/local')
    people = stage.publisher('people_msgs/msg/People', '/robot1/people')

    def send():
        now = stage.node.get_clock().now().nanoseconds / 1e9
        people.publish(people_message(now, ['a'], standing((1.0, 1.0))))

    stage.wait(lambda: send() or costly(grid, 1.0, 1.0), 'cost')
    topics = {name for name, _ in stage.node.get_topic_names_and_types()}
    assert {t for t in topics if not t.startswith('/robot1/')} <= {'/rosout', '/parameter_events'}
    stage.wait(lambda: grid.cells.max() == -1, 'cost to clear after silence')
