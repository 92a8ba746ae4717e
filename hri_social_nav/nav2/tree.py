"""One node's view of a parameter tree, however its names are nested, dotted or wildcarded."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from hri_social_nav.errors import InputError
from hri_social_nav.limits import MAX_PLUGINS
from hri_social_nav.nav2.parameter_file import Tree

_SECTION = 'ros__parameters'


def sections(tree: Tree, above: str = '') -> Iterator[tuple[str, Tree]]:
    """Each node name or pattern, in full, with its parameters."""
    for key, value in tree.items():
        if not isinstance(value, dict):
            continue
        if key == _SECTION:
            yield above, value
        else:
            yield from sections(value, absolute(above, str(key)))


def absolute(*parts: str) -> str:
    """Join names into one that starts at the root."""
    return '/' + '/'.join(word for part in parts for word in part.split('/') if word)


def namespaces_of(tree: Tree, node: str) -> list[str]:
    """The namespaces in which the tree spells out this node; '/' if it leaves that open."""
    names = [name for name, _ in sections(tree) if name.endswith(f'/{node}')]
    spelled = (absolute(name.removesuffix(node)) for name in names)
    return sorted({name for name in spelled if '*' not in name} - {'/'}) or ['/']


def without_namespace(tree: Tree, namespace: str) -> Tree:
    """The tree as nav2_bringup wants it, since that puts the namespace on top by itself."""
    prefix = absolute(namespace).rstrip('/') + '/'
    flat: Tree = {}
    for name, values in sections(tree):
        section = flat.setdefault(name.removeprefix(prefix).lstrip('/'), {_SECTION: {}})
        section[_SECTION].update({dotted: holder[key] for dotted, holder, key in _leaves(values)})
    return flat


def _leaves(values: Tree, above: str = '') -> Iterator[tuple[str, Tree, str]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _leaves(value, f'{above}{key}.')
        else:
            yield f'{above}{key}', values, key


def _places(values: Tree, name: str) -> list[tuple[Tree, str]]:
    """Where a dotted name is set: each dot may be written out, or be a level of nesting."""
    places = []
    for dot in re.finditer(r'\.', name):
        if isinstance(block := values.get(name[: dot.start()]), dict):
            places += _places(block, name[dot.end() :])
    if name in values and not isinstance(values[name], dict):
        places.append((values, name))
    return places


def _matches(pattern: str, name: str) -> bool:
    words = re.sub(r'(/\*\*)+', '/**', pattern).split('/')[1:]
    wildcards = {'**': '(/[^/]+)*', '*': '/[^/]+'}
    return bool(re.fullmatch(''.join(wildcards.get(w, f'/{re.escape(w)}') for w in words), name))


class Node:
    """The parameters that reach a node, by dotted name. Changes go into the tree and `log`."""

    def __init__(self, tree: Tree, name: str, namespace: str, log: list[str]) -> None:
        self.name = name
        self.label = name.rpartition('/')[2]
        self.namespace = absolute(namespace)
        self._tree = tree
        self._log = log
        names = absolute(name), absolute(namespace, name)
        self._sections = [
            (pattern, values)
            for pattern, values in sections(tree)
            if any(_matches(pattern, each) for each in names)
        ]

    @property
    def exists(self) -> bool:
        """Whether a section names this node, and not only through a wildcard."""
        return self._own() is not None

    def values(self) -> dict[str, Any]:
        """Everything that is set. As in ROS, a later section overrides an earlier one."""
        return {
            name: holder[key]
            for _, values in self._sections
            for name, holder, key in _leaves(values)
        }

    def get(self, name: str, default: Any = None) -> Any:
        """A value as it is written."""
        for _, values in reversed(self._sections):
            if places := _places(values, name):
                holder, key = places[-1]
                return default if holder[key] is None else holder[key]
        return default

    def flag(self, name: str, *, default: bool = False) -> bool:
        """A value that must be true or false."""
        value = self.get(name, default)
        if not isinstance(value, bool):
            raise self._wrong(name, 'true or false')
        return value

    def number(self, name: str, default: float) -> float:
        """A value that must be a number."""
        try:
            # PyYAML leaves 1e1 a string, and ROS does not.
            value = float(str(self.get(name, default)))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self._wrong(name, 'a number')
        return value

    def names(self, name: str, default: tuple[str, ...] = ()) -> list[str]:
        """A value that must be a list of names."""
        value = self.get(name, list(default))
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise self._wrong(name, 'a list of names, such as ["a", "b"]')
        if len(value) > MAX_PLUGINS:
            raise InputError(f'{self.label}: {name} lists more than {MAX_PLUGINS} names.')
        return list(value)

    def note(self, text: str) -> None:
        """Tell the user something about this node."""
        self._log.append(f'{self.label}: {text}')

    def set(self, name: str, value: Any, why: str) -> None:
        """Change a value, and say so."""
        old = self.get(name)
        if old == value and type(old) is type(value):
            return
        own = self._own()
        if own is None:
            own = self._add_section()
        places = _places(own, name)
        holder, key = places[-1] if places else _new_place(own, name)
        holder[key] = value
        if self.get(name) != value:
            raise InputError(
                f'a wildcard section below {self.label} overrides its {name}, which must become '
                f'{json.dumps(value)}. Move that section to the top of the file.'
            )
        before = 'unset' if old is None else json.dumps(old, default=str)
        self.note(f'{name}: {before} -> {json.dumps(value)} ({why})')

    def suggest(self, name: str, value: Any, why: str) -> None:
        """Set a value that the user has not."""
        if self.get(name) is None:
            self.set(name, value, why)

    def remove(self, block: str) -> None:
        """Drop all parameters under a name."""
        for _, values in self._sections:
            for key in [key for key in values if f'{key}.'.startswith(f'{block}.')]:
                del values[key]

    def _own(self) -> Tree | None:
        own = [values for name, values in self._sections if name.endswith(f'/{self.label}')]
        return own[-1] if own else None

    def _add_section(self) -> Tree:
        names = [name for name, _ in sections(self._tree)]
        key = self.name
        if self.namespace != '/' and any(name.startswith(f'{self.namespace}/') for name in names):
            key = absolute(self.namespace, self.name)
        elif all(name.startswith('/*') for name in names):
            key = f'/**/{self.name}'
        if self._tree.get(key) not in (None, {}, {_SECTION: None}):
            raise InputError(f'{key} has no {_SECTION} below it. Check its spelling and indent.')
        own: Tree = {}
        self._tree[key] = {_SECTION: own}
        self._sections.append((absolute(key), own))
        return own

    def _wrong(self, name: str, expected: str) -> InputError:
        return InputError(f'{self.label}: {name} is {self.get(name)!r}. Write {expected}.')


def _new_place(values: Tree, name: str) -> tuple[Tree, str]:
    *blocks, key = name.split('.')
    for block in blocks:
        if not isinstance(values.get(block), dict):
            values[block] = {}
        values = values[block]
    return values, key
