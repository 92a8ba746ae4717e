import os

import pytest

from hri_social_nav.output import replacing


def test_an_interruption_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / 'formula.yaml'
    path.write_text('old')

    def write_half():
        with replacing(path) as draft:
            draft.write_text('ne')
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {path.name: 'old'}


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / 'report.json'
    path.touch(0o600)
    with replacing(path) as draft:
        draft.write_text('new')
    assert (path.read_text(), path.stat().st_mode & 0o777) == ('new', 0o600)


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    path = tmp_path / 'pipe'
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        with replacing(path) as draft:
            draft.write_text('merged')
        assert reader.read() == 'merged'
    assert path.is_fifo()
