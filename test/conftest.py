import os
import subprocess
import sys
from pathlib import Path

import pytest

os.environ['OPENBLAS_NUM_THREADS'] = os.environ['OMP_NUM_THREADS'] = '1'
os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'] = 'LOCALHOST'
# Humble always checks the types of message fields; later distributions only on request.
os.environ['ROS_PYTHON_CHECK_FIELDS'] = '1'

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope='session')
def data():
    """The folder of public data sets."""
    folder = os.environ.get('HRI_SOCIAL_NAV_DATA')
    if not folder:
        pytest.skip('set HRI_SOCIAL_NAV_DATA to the folder of public data sets')
    return Path(folder).resolve()


@pytest.fixture(scope='session')
def cli():
    """Run the real command: cli('check', path, status=0) returns the finished process."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, '-m', 'hri_social_nav', *map(str, arguments)]
        options.setdefault('cwd', ROOT)
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def stage():
    pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')
    from hri_social_nav.demo.stage import Stage

    with Stage() as stage:
        yield stage
        assert 'Traceback' not in stage.log


@pytest.fixture
def rig(stage):
    from support.rig import Rig

    return Rig(stage)
