import ast
import subprocess
import sys
from pathlib import Path

import pytest

from hri_social_nav.cli.main import COMMANDS

PACKAGE = Path(__file__).parents[1] / 'hri_social_nav'
LAYERS = [
    'people', 'messages', 'files', 'social_map', 'groups', 'stl', 'learning', 'encounters',
    'pipeline', 'nav2', 'reports', 'ros', 'demo', 'doctor', 'cli',
]  # fmt: skip


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split('.') for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split('.'), alias.name] for alias in node.names)


def loaded_by(code):
    listing = f'import sys\ntry:\n {code}\nfinally:\n print(*sys.modules, file=sys.stderr)'
    done = subprocess.run([sys.executable, '-c', listing], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


def test_every_folder_has_its_place():
    assert {init.parent.name for init in PACKAGE.glob('*/__init__.py')} == set(LAYERS)


@pytest.mark.parametrize('layer', LAYERS)
def test_imports_run_one_way_and_ros_stays_at_the_end(layer):
    later = LAYERS[LAYERS.index(layer) + 1 :]
    for file in (PACKAGE / layer).rglob('*.py'):
        for top, *rest in imports(file):
            assert not (top == 'hri_social_nav' and rest and rest[0] in later), file
            assert not ('ros' in later and (top == 'rclpy' or top.endswith('_msgs'))), file


@pytest.mark.parametrize('command', COMMANDS)
def test_help_loads_no_heavy_library(command):
    modules = loaded_by(f'from hri_social_nav.cli.main import main; main(["{command}", "--help"])')
    assert not modules & {'numpy', 'rosbags', 'rclpy'}


def test_the_nodes_need_nothing_from_pip():
    pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')
    modules = loaded_by('from hri_social_nav.ros import encounter_monitor, social_costmap')
    assert not modules & {'rosbags', 'matplotlib', 'sklearn', 'tqdm'}
