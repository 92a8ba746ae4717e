"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the source, the cause and the remedy."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put a file, or a place in one, in front of any InputError from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f'{source}: {error}') from error.__cause__
