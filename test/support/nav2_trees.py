"""Nav2 parameter trees, read and changed without the product's help."""

from pathlib import Path

import yaml

USER_PARAMS = Path(__file__).parents[1] / 'nav2' / 'user_params.yaml'


def section(tree, node):
    return (tree[node][node] if node in ('local_costmap', 'global_costmap') else tree[node])[
        'ros__parameters'
    ]


def user_tree(**changes):
    tree = yaml.safe_load(USER_PARAMS.read_text())
    for node, values in changes.items():
        tree.setdefault(node, {'ros__parameters': {}})
        section(tree, node).update(values)
    return tree


def leaves(tree, above=()):
    found = {}
    for key, value in tree.items():
        path = (*above, key)
        found |= leaves(value, path) if isinstance(value, dict) else {path: value}
    return found
