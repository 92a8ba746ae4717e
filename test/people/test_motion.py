import numpy as np
import pytest

from hri_social_nav.people.motion import Motion


def velocities(t, path, noise=0.0, seed=0):
    points = (
        path + noise * np.random.default_rng(seed).normal(size=(len(t), 2)) @ [1, 1j]
    ).tolist()
    motion, result = Motion(t[0], points[0]), [0j]
    for time, point in zip(t[1:].tolist(), points[1:], strict=True):
        motion.update(time, point)
        result.append(motion.confident_velocity)
    return np.array(result)


@pytest.mark.parametrize(('rate', 'delay'), [(2.5, 0.65), (10, 0.35), (30, 0.3)])
def test_heading_is_steady_and_a_side_step_shows_soon(rate, delay):
    t = np.arange(0, 7, 1 / rate)
    runs = [velocities(t, 1.2 * t + 0.7j * np.maximum(t - 5, 0), 0.03, seed) for seed in range(20)]
    assert np.degrees(np.angle(runs)[:, (t > 2) & (t < 5)].std()) < 2
    assert np.mean([t[(t > 5) & (run.imag > 0.35)][0] - 5 for run in runs]) < delay


@pytest.mark.parametrize(('noise', 'most'), [(0.0, 0.0), (0.03, 0.05), (0.15, 0.25)])
def test_someone_standing_has_no_speed(noise, most):
    t = np.arange(0, 100, 0.1)
    assert np.percentile(abs(velocities(t, 0 * t, noise))[20:], 99) <= most


@pytest.mark.parametrize('rate', [1, 2.5, 10, 30])
@pytest.mark.parametrize('speed', [0.2, 1.3, 6.0])
def test_any_speed_is_found_from_a_standstill_and_lost_at_a_stop(rate, speed):
    t = np.arange(0, 15, 1 / rate)
    found = velocities(t, 5e6 + speed * np.clip(t - 5, 0, 5))
    settle = 0.5 + 2.5 / rate
    assert abs(found[(t > 5 + settle) & (t <= 10)] - speed).max() < 0.05 + 0.1 * speed
    assert abs(found[t > 10 + settle]).max() < 0.1


@pytest.mark.parametrize('noise', [0.0, 0.03])
@pytest.mark.parametrize('size', [0.5, 3, 1e4])
@pytest.mark.parametrize('spike', [False, True])
def test_a_jump_or_an_outlier_is_not_velocity(noise, size, spike):
    t = np.arange(60) / 10
    found = velocities(t, t + 1j * size * (t == 3 if spike else t >= 3), noise)
    assert abs(found[20:] - 1).max() < 0.2


def test_uneven_stamps_do_no_harm():
    t = np.cumsum(np.random.default_rng(1).choice([0.001, 0.03, 0.1, 0.3], 300))
    assert np.percentile(abs(velocities(t, 1.2 * t, 0.03)[20:] - 1.2), 99) < 0.25


@pytest.mark.parametrize('measured', [2.5, 5, 10])
def test_positions_that_are_published_several_times_count_once(measured):
    t = np.arange(180) / 30
    found = velocities(t, 1.2 * np.floor(np.minimum(t, 4) * measured + 1e-6) / measured + 0j)
    assert abs(found[(t > 1.5) & (t < 4)] - 1.2).max() < 0.1
    assert abs(found[t > 5.2]).max() < 0.1
