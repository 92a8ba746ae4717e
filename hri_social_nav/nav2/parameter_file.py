"""ROS 2 parameter files, read and written."""

from __future__ import annotations

import math
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from hri_social_nav.errors import InputError, naming
from hri_social_nav.limits import MAX_PARAMETER_BYTES, MAX_PARAMETER_DEPTH, MAX_PARAMETER_VALUES

Tree = dict[str, Any]


class _Loader(yaml.SafeLoader):
    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        super().flatten_mapping(node)
        if len(node.value) > MAX_PARAMETER_VALUES:
            raise InputError('its << keys expand too far. Write the parameters out.')

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        sections: set[Hashable] = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode) and isinstance(value, yaml.MappingNode):
                if key.value in sections:
                    raise InputError(
                        f'line {key.start_mark.line + 1} opens a second section {key.value!r}. '
                        'ROS joins the two, but nav2_bringup drops the first. Join them.'
                    )
                sections.add(key.value)
        return node


class _Dumper(yaml.SafeDumper):
    def represent_list(self, data: Any) -> yaml.SequenceNode:
        return self.represent_sequence('tag:yaml.org,2002:seq', data, flow_style=True)


_Dumper.add_representer(list, _Dumper.represent_list)


def copied(tree: Any) -> Any:
    """A copy in which nothing is shared: YAML anchors make two costmaps one object."""
    count = 0

    def copy(value: Any, depth: int) -> Any:
        nonlocal count
        count += 1
        if depth > MAX_PARAMETER_DEPTH or count > MAX_PARAMETER_VALUES:
            raise InputError('is nested too deeply or holds too many values for a parameter file.')
        if isinstance(value, dict):
            return {key: copy(each, depth + 1) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [copy(each, depth + 1) for each in value]
        return value

    return copy(tree, 0)


def read_parameters(path: Path) -> Tree:
    """The tree of a parameter file."""
    with path.open('rb') as stream:
        content = stream.read(MAX_PARAMETER_BYTES + 1)
    with naming(path):
        if len(content) > MAX_PARAMETER_BYTES:
            raise InputError(f'is over {MAX_PARAMETER_BYTES} bytes, too much for a parameter file.')
        try:
            tree: Tree = copied(yaml.load(content, _Loader))
        except InputError:
            raise
        except RecursionError:
            raise InputError('is nested too deeply for a parameter file.') from None
        except (yaml.YAMLError, ValueError) as error:
            raise InputError(f'is not valid YAML: {" ".join(str(error).split())}') from None
        if not isinstance(tree, dict):
            raise InputError('holds no parameters. Give the file that you pass to Nav2.')
    return tree


def as_yaml(tree: Tree) -> str:
    """Text that ROS can read, which rules out anchors."""
    return yaml.dump(
        copied(tree), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf
    )
