from math import inf, nan, pi

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from hri_social_nav.limits import MAX_TF_FRAMES
from hri_social_nav.people.transforms import MAX_SAMPLES, MissingTransform, TransformBuffer

STRAIGHT = (0, 0, 0, 1)


def random_tree(seed):
    """Shuffled samples (parent, child, t, translation, rotation, static) of eight frames."""
    rng, samples = np.random.default_rng(seed), []
    for child in range(1, 8):
        parent, static = rng.integers(child), bool(rng.random() < 0.3)
        times = [1] if static else [10 + rng.random(), *rng.uniform(11, 14, 5), 14 + rng.random()]
        for t in times:
            rotation = rng.normal(size=4)
            pose = rng.normal(size=3).tolist(), (rotation / np.linalg.norm(rotation)).tolist()
            samples.append((f'f{parent}', f'f{child}', round(t, 6), *map(tuple, pose), static))
    buffer = TransformBuffer()
    for sample in sorted(samples, key=lambda sample: sample[2] + rng.uniform(0, 1.9)):
        assert buffer.add(*sample)
    return buffer, samples, rng


def matrix(translation, rotation):
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = Rotation.from_quat(rotation).as_matrix(), translation
    return result


def in_root(samples, frame, t):
    own = sorted(sample for sample in samples if sample[1] == frame)
    if not own:
        return np.eye(4)
    parents, _, times, points, turns, _ = zip(*own, strict=True)
    point = [np.interp(t, times, axis) for axis in np.transpose(points)]
    turn = Slerp(times, Rotation.from_quat(turns))(t).as_quat() if len(own) > 1 else turns[0]
    return in_root(samples, parents[0], t) @ matrix(point, turn)


@pytest.mark.parametrize('seed', range(10))
def test_lookups_equal_products_of_matrices(seed):
    buffer, samples, rng = random_tree(seed)
    for _ in range(20):
        target, source, t = f'f{rng.integers(8)}', f'f{rng.integers(8)}', rng.uniform(11, 14)
        expected = np.linalg.inv(in_root(samples, target, t)) @ in_root(samples, source, t)
        assert_allclose(matrix(*buffer.lookup(target, source, t)), expected, atol=1e-9)


@pytest.mark.parametrize('seed', range(10))
def test_lookups_and_refusals_equal_those_of_tf2(seed):
    tf2 = pytest.importorskip('tf2_py')
    from geometry_msgs.msg import Quaternion, TransformStamped, Vector3
    from rclpy.time import Time

    buffer, samples, rng = random_tree(seed)
    core = tf2.BufferCore()
    for parent, child, t, translation, rotation, static in samples:
        stamped = TransformStamped(child_frame_id=child)
        stamped.header.frame_id, stamped.header.stamp = parent, Time(seconds=t).to_msg()
        stamped.transform.translation = Vector3(**dict(zip('xyz', translation, strict=True)))
        stamped.transform.rotation = Quaternion(**dict(zip('xyzw', rotation, strict=True)))
        (core.set_transform_static if static else core.set_transform)(stamped, 'test')
    for _ in range(200):
        target, source = (f'f{number}' for number in rng.choice(9, 2, replace=False))
        t = None if rng.random() < 0.2 else rng.uniform(10, 15)
        try:
            pose = core.lookup_transform_core(target, source, Time(seconds=t or 0)).transform
        except tf2.TransformException:
            with pytest.raises(MissingTransform):
                buffer.lookup(target, source, t)
        else:
            expected = matrix(
                [getattr(pose.translation, k) for k in 'xyz'],
                [getattr(pose.rotation, k) for k in 'xyzw'],
            )
            assert_allclose(matrix(*buffer.lookup(target, source, t)), expected, atol=1e-5)


@pytest.fixture
def buffer():
    buffer = TransformBuffer()
    buffer.add('/odom', '/base', 10, (0, 0, 0), STRAIGHT)
    buffer.add('odom', 'base', 11, (2, 0, 0), (0, 0, 1, 1))
    buffer.add('base', 'laser', 0, (1, 0, 0), STRAIGHT, static=True)
    buffer.add('world', 'camera', 0, (1, 0, 0), STRAIGHT, static=True)
    return buffer


def test_planar_gives_the_latest_pose(buffer):
    assert_allclose(buffer.planar('odom', '/laser'), [2, 1, pi / 2])


@pytest.mark.parametrize(
    ('source', 't', 'words'),
    [
        ('lidar', 10, "from 'lidar' to 'odom': TF has no frame 'lidar'"),
        ('camera', 10, "trees, under 'world' and 'odom', are not connected"),
        ('laser', 11.5, "from 'base' to 'odom' ends 0.50 s before the stamp"),
        ('laser', 8, "from 'base' to 'odom' starts 2.00 s after the stamp"),
    ],
)
def test_what_is_missing_is_named(buffer, source, t, words):
    with pytest.raises(MissingTransform, match=words):
        buffer.lookup('odom', source, t)


def test_a_loop_is_named(buffer):
    buffer.add('laser', 'odom', 11, (0, 0, 0), STRAIGHT)
    with pytest.raises(MissingTransform, match='loop'):
        buffer.lookup('odom', 'laser')


@pytest.mark.parametrize(
    ('parent', 'translation', 'rotation'),
    [
        ('odom', (nan, 0, 0), STRAIGHT),
        ('odom', (0, inf, 0), STRAIGHT),
        ('odom', (0, 0, 0), (0, 0, 0, 0)),
        ('odom', (0, 0, 0), (0, 0, nan, 1)),
        ('', (0, 0, 0), STRAIGHT),
        ('base', (0, 0, 0), STRAIGHT),
    ],
)
def test_an_invalid_transform_changes_nothing(buffer, parent, translation, rotation):
    assert not buffer.add(parent, 'base', 12, translation, rotation)
    assert buffer.planar('odom', 'base')[0] == 2


@pytest.mark.parametrize('stamp', [1, 17, 1e9])
def test_a_wild_stamp_does_not_shut_out_later_ones(buffer, stamp):
    buffer.add('odom', 'base', stamp, (9, 0, 0), STRAIGHT)
    buffer.add('odom', 'base', 12, (3, 0, 0), STRAIGHT)
    assert buffer.planar('odom', 'base')[0] == 3


def test_clearing_keeps_static_transforms(buffer):
    buffer.clear()
    assert buffer.frames() == {'base', 'laser', 'world', 'camera'}


@pytest.mark.parametrize(('step', 'most'), [(0.1, 400), (1e-5, MAX_TF_FRAMES + 3)])
def test_ever_new_frames_and_samples_are_bounded(buffer, step, most):
    for i in range(MAX_TF_FRAMES + 500):
        buffer.add('odom', 'base', 12 + i * step, (0, 0, 0), STRAIGHT)
        buffer.add('laser', f'body_{i}', 12 + i * step, (0, 0, 0), STRAIGHT)
    assert len(buffer.frames()) <= most
    assert len(buffer.stamps('base')) <= MAX_SAMPLES
    assert buffer.planar('odom', f'body_{i}')[0] == 1
