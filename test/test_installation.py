"""The main job runs from each kind of installation, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGED = ('hri_social_nav', 'config', 'launch', 'resource')
COLLISION = 't,id,x,y\n' + ''.join(
    f'{n / 10},robot,{n / 20},0\n{n / 10},a,{7 - n / 10},0\n' for n in range(50)
)


def run(*command, cwd, **environment):
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / 'src' / 'hri_social_nav'
    for folder in PACKAGED:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns('__pycache__'))
    for name in ('colcon.pkg', 'package.xml', 'pyproject.toml', 'setup.cfg', 'setup.py'):
        shutil.copy(ROOT / name, copy)
    return copy


def assert_main_job_runs(command, packages, folder):
    path = os.pathsep.join([str(packages), os.environ.get('PYTHONPATH', '')])
    where = 'import hri_social_nav as h; h.SocialMap().fit([[0, 0, 0, 0, 0]]); print(h.__file__)'
    assert str(packages) in run(sys.executable, '-c', where, cwd=folder, PYTHONPATH=path)
    (folder / 'tracks.csv').write_text(COLLISION)
    assert ',a,violated,' in run(command, 'check', 'tracks.csv', cwd=folder, PYTHONPATH=path)
    run(command, 'replay', 'tracks.csv', '-o', 'report', cwd=folder, PYTHONPATH=path)
    assert '<script' in (folder / 'report' / 'report.html').read_text()


@pytest.mark.parametrize('kind', ['wheel', 'git'])
def test_pip(source, tmp_path, kind):
    pip = (sys.executable, '-m', 'pip', '--quiet')
    if kind == 'wheel':
        run(*pip, 'wheel', '--no-deps', source, cwd=tmp_path)
        (package,) = tmp_path.glob('*.whl')
    else:
        git = ('git', '-c', 'user.name=test', '-c', 'user.email=test@example.com')
        for step in (['init'], ['add', '.'], ['commit', '--no-gpg-sign', '-m', 'All']):
            run(*git, *step, cwd=source)
        package = f'git+{source.as_uri()}'
    run(*pip, 'install', '--no-deps', '--target', 'site', package, cwd=tmp_path)
    shutil.rmtree(source)
    assert_main_job_runs(tmp_path / 'site/bin/hri-social-nav', tmp_path / 'site', tmp_path)


def test_colcon(source, tmp_path, stage):
    from hri_social_nav.demo.grid_reader import GridReader

    run(sys.executable, '-m', 'colcon', 'build', cwd=tmp_path)
    shutil.rmtree(source)
    prefix = tmp_path / 'install' / 'hri_social_nav'
    assert (prefix / 'share/hri_social_nav/launch/navigation.launch.py').exists()
    assert (prefix / 'share/hri_social_nav/config/social_nav.rviz').exists()
    (packages,) = prefix.glob('lib/python*/site-packages')
    command = run('bash', '-c', '. install/local_setup.bash && which hri-social-nav', cwd=tmp_path)
    assert command.startswith(str(prefix))
    assert_main_job_runs(command.strip(), packages, tmp_path)

    start = f'. install/local_setup.bash && exec {prefix}/lib/hri_social_nav/social_costmap'
    with subprocess.Popen(['bash', '-c', start], cwd=tmp_path, env=stage.environment) as node:
        try:
            grid = GridReader(stage, 'social_costmap/local')
            stage.wait(lambda: grid.grids, 'a grid from the installed node')
        finally:
            node.terminate()
    assert node.returncode == 0
