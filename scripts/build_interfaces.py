"""Build those packages of interfaces/ that this ROS 2 lacks, in the given workspace."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import numpy as np

INTERFACES = Path(__file__).parents[1] / 'interfaces'


def repair_wheel_exports() -> None:
    """Point the wheels' CMake exports, which name their builder's Python, at ours."""
    for export in Path(sys.prefix).glob('share/*/cmake/*generator_pyExport.cmake'):
        text = re.sub(r'/opt/python/[^;"]*/numpy/\w+/include', np.get_include(), export.read_text())
        export.write_text(re.sub(r'/opt/python/[^;"]*', sysconfig.get_path('include'), text))


def main(workspace: Path) -> None:
    """Lay out a package for each missing set of messages and run colcon on them."""
    missing = [folder for folder in INTERFACES.glob('*_msgs') if find_spec(folder.name) is None]
    if not missing:
        return
    repair_wheel_exports()
    for folder in missing:
        package = shutil.copytree(folder, workspace / 'src' / folder.name, dirs_exist_ok=True)
        for template in INTERFACES.glob('*.in'):
            text = template.read_text().replace('@NAME@', folder.name)
            (package / template.stem).write_text(text)
    options = ['--no-warn-unused-cli', '-Wno-dev', f'-DPython3_EXECUTABLE={sys.executable}']
    colcon = [sys.executable, '-m', 'colcon', 'build', '--merge-install', '--cmake-args', *options]
    subprocess.run(colcon, cwd=workspace, check=True)


if __name__ == '__main__':
    main(Path(sys.argv[1]))
