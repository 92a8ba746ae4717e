import pytest
import yaml
from support.nav2_trees import USER_PARAMS, user_tree

from hri_social_nav.errors import InputError
from hri_social_nav.nav2.parameter_file import as_yaml, read_parameters
from hri_social_nav.nav2.params import merge

TEXT = USER_PARAMS.read_text()


def test_the_file_goes_to_stdout_and_the_changes_to_stderr(cli):
    done = cli('nav2-params', USER_PARAMS, '--distribution', 'jazzy')
    assert yaml.safe_load(done.stdout) == merge(user_tree()).parameters
    assert 'tolerance: 1e-1\n' in done.stdout
    assert 'local_costmap: width: 3 -> 6' in done.stderr


def test_the_input_is_never_overwritten(cli, tmp_path):
    path = tmp_path / 'nav2.yaml'
    path.write_text(TEXT)
    assert 'is the input' in cli('nav2-params', path, '-o', path, status=2).stderr
    assert not cli('nav2-params', path, '-o', tmp_path / 'social.yaml').stdout
    assert path.read_text() == TEXT
    assert 'social_costmap' in read_parameters(tmp_path / 'social.yaml')


def test_a_refusal_names_the_file(cli, tmp_path):
    path = tmp_path / 'map.yaml'
    path.write_text('image: map.pgm\n')
    assert f'{path}: has no section' in cli('nav2-params', path, status=2).stderr


@pytest.mark.parametrize('encoding', ['utf-8-sig', 'utf-16'])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / 'nav2.yaml'
    path.write_text(f'---\n{TEXT}', encoding=encoding, newline='\r\n')
    assert read_parameters(path) == user_tree()


def test_anchors_are_written_out_because_ros_cannot_read_them():
    shared = {'plugins': ['a']}
    assert as_yaml({'x': shared, 'y': shared}) == 'x:\n  plugins: [a]\ny:\n  plugins: [a]\n'


def doubling(form):
    lines = (f'a{n + 1}: &a{n + 1} ' + form.replace('*', f'*a{n}') for n in range(40))
    return '\n'.join(['a0: &a0 {x: 1}', *lines])


@pytest.mark.parametrize(
    ('text', 'message'),
    [
        pytest.param('', 'holds no parameters', id='empty'),
        pytest.param('a:\n\tb: 1', 'not valid YAML.*line 2', id='tab'),
        pytest.param(TEXT + 'planner_server:\n  x: 1', 'a second section', id='twice'),
        pytest.param('a: &a {b: *a}', 'nested too deeply', id='cycle'),
        pytest.param('[' * 5000, 'nested too deeply', id='deep'),
        pytest.param(doubling('[*, *]'), 'too many values', id='aliases'),
        pytest.param('#' * 600_000, 'too much', id='large'),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, text, message):
    path = tmp_path / 'nav2.yaml'
    path.write_text(text)
    with pytest.raises(InputError, match=f'nav2.yaml: .*{message}'):
        read_parameters(path)
