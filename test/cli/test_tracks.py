import os
import resource

import pytest

from hri_social_nav.limits import MAX_TABLE_BYTES


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


def test_output_is_utf8_in_any_locale(cli, tmp_path):
    path = tmp_path / 'tracks.csv'
    path.write_bytes('T;ID;X;Y\r\n0,5;Zoë;1;2\r\n0;=1+1;3;4\r\n'.encode())
    ascii_only = os.environ | {'LC_ALL': 'C', 'PYTHONUTF8': '0', 'PYTHONCOERCECLOCALE': '0'}
    done = cli('tracks', path, env=ascii_only, encoding='utf-8')
    assert done.stdout == "t,id,x,y\n0.0,'=1+1,3.0,4.0\n0.5,Zoë,1.0,2.0\n"


@pytest.mark.parametrize(
    ('size', 'message'),
    [(MAX_TABLE_BYTES + 1, 'bytes. Split it'), (MAX_TABLE_BYTES, 'line past the limit')],
)
def test_limits_are_refused_under_a_cap_on_memory_and_time(cli, tmp_path, size, message):
    path = tmp_path / 'huge.csv'
    with path.open('w') as stream:
        stream.write('t,id,x,y\n')
        stream.truncate(size)
    assert message in cli('tracks', path, status=2, preexec_fn=capped).stderr


def test_a_missing_file(cli):
    assert 'absent.csv' in cli('tracks', 'absent.csv', status=2).stderr
