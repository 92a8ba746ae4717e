"""Social costmaps and encounter monitoring for Nav2 robots."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hri_social_nav.errors import InputError
    from hri_social_nav.social_map import SocialMap

__all__ = ['InputError', 'SocialMap']
__version__ = '0.1.0'

_HOMES = {'InputError': 'errors', 'SocialMap': 'social_map'}


def __getattr__(name: str) -> Any:
    # Imported on first use: `--help` must not wait for NumPy, and the nodes
    # must limit BLAS threads before it loads.
    if name not in _HOMES:
        raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    return getattr(import_module(f'{__name__}.{_HOMES[name]}'), name)
