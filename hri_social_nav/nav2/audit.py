"""Settings in a Nav2 parameter tree that erase walls, or hide the social cost."""

from __future__ import annotations

from collections.abc import Iterator

from hri_social_nav.nav2.costmap import SCOPES, Costmap, costmap_name
from hri_social_nav.nav2.parameter_file import Tree
from hri_social_nav.nav2.tree import namespaces_of

_MERGE = '`hri-social-nav nav2-params FILE`'


def audit(parameters: Tree) -> list[str]:
    """Each fault with its remedy; empty if the social layer is wired safely into both costmaps.

    `parameters` is a parsed parameter file, or live values in the same form:
    {'/local_costmap/local_costmap': {'ros__parameters': {'a_layer.plugin': ...}}}.
    """
    findings = []
    for scope in SCOPES:
        for namespace in namespaces_of(parameters, costmap_name(scope)):
            costmap = Costmap(parameters, scope, namespace, [])
            if costmap.exists:
                place = f'{namespace.rstrip("/")}/{costmap.label}'.lstrip('/')
                findings += [f'{place}: {finding}' for finding in _findings(costmap)]
    return findings


def hazards(costmap: Costmap) -> Iterator[str]:
    """What makes a costmap lose walls, or fill with false ones."""
    maximum = costmap.flag('use_maximum')
    static = costmap.social_layers or costmap.map_layers
    if static and maximum and costmap.rolling and costmap.flag('track_unknown_space'):
        yield (
            'rolling_window, use_maximum and track_unknown_space together turn walls into unknown '
            'space. Set track_unknown_space: false.'
        )
    for layer in costmap.social_layers:
        if not maximum:
            yield (
                f'{layer} overwrites the walls. Set use_maximum: true on the costmap itself: '
                'Nav2 ignores it under a layer.'
            )
        if not costmap.reads_no_cost:
            yield f'{layer} makes every empty cell lethal. Remove unknown_cost_value.'
        if not costmap.rolling and (
            not costmap.map_layers or costmap.topic(layer).endswith('/local')
        ):
            yield (
                f"{layer}'s grid resizes this costmap, which erases the walls. A costmap that does "
                'not roll needs a static map, and social_costmap/global.'
            )


def _findings(costmap: Costmap) -> Iterator[str]:
    yield from hazards(costmap)
    if not costmap.social_layers:
        yield f'has no social layer in its plugins, so it ignores people. Add one with {_MERGE}.'
    for layer in costmap.social_layers:
        if costmap.flag('trinary_costmap', default=True):
            yield (
                f"{layer}'s graded cost is rounded to zero. Set trinary_costmap: false on the "
                'costmap itself: Nav2 ignores it under a layer.'
            )
        if not costmap.flag(f'{layer}.enabled', default=True):
            yield f'{layer} is switched off. Set its enabled: true.'
        if not costmap.flag(f'{layer}.map_subscribe_transient_local', default=True):
            yield f'{layer} misses the first grid. Set its map_subscribe_transient_local: true.'
        patched = costmap.topic(layer).endswith('/global')
        if patched and not costmap.flag(f'{layer}.subscribe_to_updates'):
            yield f'{layer} gets only the blank grid. Set its subscribe_to_updates: true.'
