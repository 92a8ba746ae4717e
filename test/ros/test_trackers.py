import pytest

pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from support.rig import standing

from hri_social_nav.demo.player import people_message, transform
from hri_social_nav.pipeline import message_parts
from hri_social_nav.ros.interfaces import LATCHED, make, message_class

NODE = 'social_costmap'


def test_ros4hri_with_a_list_that_was_sent_once_before_the_start(rig):
    topic = '/humans/persons/tracked'
    listed = rig.stage.publisher('hri_msgs/msg/IdsList', topic, LATCHED)
    listed.publish(make('hri_msgs/msg/IdsList', ids=['abcde', '7seven']))
    confidence = rig.stage.publisher(
        'std_msgs/msg/Float32', '/humans/persons/abcde/location_confidence'
    )
    rig.processes[NODE] = rig.stage.start(NODE, use_sim_time=True, people_topics=[topic])
    rig.stage.wait(listed.get_subscription_count, 'the node')
    rig.stage.spin(0.5)  # The list arrives before the clock starts.

    def step():
        rig.step()
        rig.player.tf.publish(transform(rig.t, 'base_link', 'person_abcde', (2, 1, 0)))
        rig.player.tf.publish(transform(rig.t, 'base_link', 'person_7seven', (-3, 1, 0)))
        return rig.local.at(2, 1) or 0

    rig.stage.wait(lambda: step() > 80, 'cost')
    assert rig.local.at(-3, 1) > 80
    doubt = message_class('std_msgs/msg/Float32')(data=0.5)
    rig.stage.wait(lambda: confidence.publish(doubt) or 30 < step() < 60, 'doubt to lower the cost')
    for _ in range(60):
        step()
    assert rig.said(f'{NODE}: messages on {topic}', 'received'), 'TF that moves is no silence'
    rig.until(lambda: rig.local.cells.max() == -1, 'cost to clear when TF stops')
    rig.assert_unharmed()


def test_a_person_seen_by_two_trackers_counts_once(rig):
    markers = rig.collect('visualization_msgs/msg/MarkerArray', f'{NODE}/markers')
    poses = rig.stage.publisher('geometry_msgs/msg/PoseArray', 'legs')
    rig.start(NODE, people_topics=['people', 'legs'])
    rig.stage.wait(poses.get_subscription_count, 'the second subscription')
    seen = [message_parts.pose(make, 2.1, 1.0), message_parts.pose(make, -3.0, 0.0)]
    for _ in range(25):
        rig.step(standing((2, 1)))
        head = message_parts.header(make, rig.t + 0.03, 'map')
        poses.publish(make('geometry_msgs/msg/PoseArray', header=head, poses=seen))
    (people,) = (marker for marker in markers[-1].markers if marker.ns == 'people')
    assert sorted(point.x for point in people.points) == pytest.approx([-3.0, 2.05], abs=0.06)


def test_a_tracker_that_comes_back_with_a_weaker_qos(rig):
    rig.start(NODE)
    rig.until(lambda: (rig.local.at(2, 1) or 0) > 80, 'cost', standing((2, 1)))
    rig.stage.node.destroy_publisher(rig.player.people)
    qos = QoSProfile(
        depth=1, reliability=ReliabilityPolicy.BEST_EFFORT, durability=DurabilityPolicy.VOLATILE
    )
    again = rig.stage.publisher('people_msgs/msg/People', 'people', qos)
    message = lambda: people_message(rig.t, ['b'], standing((-3, 0)))  # noqa: E731
    rig.until(lambda: again.publish(message()) or rig.local.at(-3, 0) > 80, 'cost again')
