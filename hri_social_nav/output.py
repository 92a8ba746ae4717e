"""Writing files so that an interruption never damages an existing one."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hri_social_nav.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft of the same name, which replaces `path` once the block succeeds."""
    if path.is_dir():
        raise InputError(f'{path}: is a folder. Give the name of a file to write.')
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, is written to and never replaced.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix='.draft-', dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
