"""Needs a sourced ROS 2 with Nav2 and this package installed. Nothing here is skipped."""

import os

import pytest

os.environ.setdefault('OPENBLAS_NUM_THREADS', '1')
pytest.register_assert_rewrite('test_nav2.rig')


@pytest.fixture(scope='module')
def shared_rig(tmp_path_factory):
    """Nav2 as a user starts it, with NavFn and RPP, up for a whole module."""
    from test_nav2.rig import Rig

    with Rig() as rig:
        rig.start(tmp_path_factory.mktemp('nav2'), controller='rpp')
        yield rig


@pytest.fixture
def rig(shared_rig):
    """The robot at (-3, 0) in the empty hall."""
    shared_rig.reset()
    return shared_rig
