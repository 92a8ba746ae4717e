import itertools

import pytest
from support.nav2_trees import leaves, section, user_tree

from hri_social_nav.errors import InputError
from hri_social_nav.nav2.audit import audit
from hri_social_nav.nav2.params import merge

LAYER = 'hri_social_layer'
STATIC = {'plugin': 'nav2_costmap_2d::StaticLayer'}


def merged(node, *, namespace='', distribution='jazzy', **changes):
    result = merge(user_tree(**changes), namespace=namespace, distribution=distribution)
    return section(result.parameters, node)


def test_the_layer_comes_last_in_both_costmaps_and_keeps_the_walls():
    for scope, own in (('local', ['lidar', 'margin']), ('global', ['walls', 'margin'])):
        costmap = merged(f'{scope}_costmap')
        assert costmap['plugins'] == [*own, LAYER]
        assert (costmap['use_maximum'], costmap['trinary_costmap']) == (True, False)
        assert costmap[LAYER] == STATIC | {
            'map_topic': f'/social_costmap/{scope}',
            'map_subscribe_transient_local': True,
            'subscribe_to_updates': True,
        }


def test_only_rates_and_windows_change_and_only_upwards_and_all_is_logged():
    tree = user_tree()
    result = merge(tree)
    assert tree == user_tree()
    before, after = leaves(tree), leaves(result.parameters)
    changed = {(path[0], path[-1]): after[path] for path in before if after[path] != before[path]}
    assert {key: repr(value) for key, value in changed.items() if key[1] != 'plugins'} == {
        ('global_costmap', 'update_frequency'): '5.0',
        ('local_costmap', 'width'): '6',
    }
    for path in (path for path in after if after[path] != before.get(path)):
        name = '.'.join(path[path.index('ros__parameters') + 1 :])
        assert any(line.startswith(f'{path[0]}: {name}: ') for line in result.log)


def test_our_nodes_take_the_frames_window_and_speed_of_the_robot():
    grids, monitor = merged('social_costmap'), merged('encounter_monitor')
    for node in (grids, monitor):
        assert (node['fixed_frame'], node['robot_frame'], node['max_speed']) == (
            'wheels',
            'chassis',
            0.26,
        )
    assert grids['local_size'] >= 2 * 9
    assert merged('social_costmap', social_costmap={'max_speed': 0.2})['max_speed'] == 0.2


@pytest.mark.parametrize('scope', ['local', 'global'])
def test_no_combination_loses_walls_or_waits_and_merging_twice_changes_nothing(scope):
    name = f'{scope}_costmap'
    for rolling, unknown, maximum, place in itertools.product(
        *[(False, True)] * 3, ('plugins', 'filters', None)
    ):
        values = {'plugins': ['margin'], 'walls': STATIC, 'use_maximum': maximum}
        values |= {'rolling_window': rolling, 'track_unknown_space': unknown}
        values |= {place: ['walls']} if place else {}
        tree, log = merge(user_tree(**{name: values}))
        costmap, mode = section(tree, name), section(tree, 'social_costmap')['global_mode']
        if LAYER in costmap['plugins']:
            assert costmap['use_maximum']
            assert not (rolling and costmap['track_unknown_space'])
            assert rolling or (scope == 'global' and place)
            assert scope == 'local' or mode == ('rolling' if rolling else 'map')
            assert audit(tree) == []
        else:
            assert values.items() <= costmap.items()
            assert any(line.startswith(f'{name}: gets NO social layer') for line in log)
            assert scope == 'local' or mode == 'off'
        again = merge(tree)
        assert again.parameters == tree
        assert not [line for line in again.log if ' -> ' in line]


def test_unknown_space_that_the_planner_shuns_is_kept():
    rolling = {'rolling_window': True, 'plugins': ['margin'], 'width': 50, 'global_frame': 'utm'}
    grids = merged('social_costmap', global_costmap=rolling)
    assert (grids['global_mode'], grids['global_frame']) == ('rolling', 'utm')
    assert grids['global_size'] >= 100
    careful = {'GridBased': {'allow_unknown': False}}
    costmap = merged('global_costmap', global_costmap=rolling, planner_server=careful)
    assert costmap['track_unknown_space']
    assert costmap['plugins'] == ['margin']


def test_a_huge_rolling_costmap_gets_a_grid_that_the_node_accepts():
    from hri_social_nav.pipeline.settings import GridSettings

    huge = {'rolling_window': True, 'plugins': ['margin'], 'width': 500, 'resolution': 0.5}
    grids = merged('social_costmap', global_costmap=huge)
    assert GridSettings(**{k: v for k, v in grids.items() if 'global_' in k}).global_size > 1000


def test_the_implied_stock_layers_get_their_classes():
    tree = user_tree()
    del section(tree, 'global_costmap')['plugins']
    costmap = section(merge(tree).parameters, 'global_costmap')
    assert costmap['plugins'] == ['static_layer', 'obstacle_layer', 'inflation_layer', LAYER]
    assert costmap['obstacle_layer'] == {'plugin': 'nav2_costmap_2d::ObstacleLayer'}


def test_the_peak_stays_below_a_lowered_lethal_threshold():
    assert (
        40 < merged('social_costmap', local_costmap={'lethal_cost_threshold': 50})['peak_cost'] < 50
    )


@pytest.mark.parametrize(
    ('distribution', 'layer_topic', 'map_topic'),
    [
        ('humble', '/r1/social_costmap/global', '/r1/global_costmap/floor'),
        ('jazzy', '/r1/social_costmap/global', '/r1/global_costmap/floor'),
        ('kilted', 'social_costmap/global', 'floor'),
        ('lyrical', 'social_costmap/global', 'floor'),
    ],
)
def test_topics_resolve_as_each_distribution_does(distribution, layer_topic, map_topic):
    walls = STATIC | {'map_topic': 'floor', 'map_subscribe_transient_local': False}
    tree = user_tree(global_costmap={'walls': walls})
    tree = merge(tree, namespace='r1', distribution=distribution).parameters
    grids = section(tree, 'social_costmap')
    assert section(tree, 'global_costmap')[LAYER]['map_topic'] == layer_topic
    assert (grids['map_topic'], grids['map_transient_local']) == (map_topic, False)
    assert grids.get('local_patches', False) == (distribution == 'lyrical')


@pytest.mark.parametrize('root', ['r1', '/r1', '/**', '/*'])
def test_a_namespace_or_wildcard_on_top_is_understood(root):
    tree = merge({root: user_tree()}, namespace='r1' * ('*' in root)).parameters
    costmap = section(tree[root], 'local_costmap')
    assert costmap[LAYER]['map_topic'] == '/r1/social_costmap/local'
    assert ('/**/social_costmap' if '*' in root else '/r1/social_costmap') in tree


def test_slashed_nodes_dotted_names_and_shared_wildcard_values_are_understood():
    own = {'plugins': ['walls'], 'walls.plugin': STATIC['plugin'], 'walls.map_topic': '/floor'}
    tree = {
        '/**': {'ros__parameters': {'update_frequency': 20.0, 'use_maximum': False}},
        '/global_costmap/global_costmap': {'ros__parameters': own},
    }
    result = merge(tree).parameters
    costmap = result['/global_costmap/global_costmap']['ros__parameters']
    assert result['/**'] == tree['/**']
    assert costmap['use_maximum']
    assert 'update_frequency' not in costmap
    assert section(result, 'social_costmap')['map_topic'] == '/floor'
    with pytest.raises(InputError, match='Move that section to the top'):
        merge(dict(reversed(tree.items())))


def test_costmaps_that_share_a_yaml_anchor_get_their_own_topics():
    shared = {'ros__parameters': {'rolling_window': True, 'plugins': []}}
    tree = merge({name: {name: shared} for name in ('local_costmap', 'global_costmap')}).parameters
    assert section(tree, 'global_costmap')[LAYER]['map_topic'].endswith('/global')
    assert section(tree, 'local_costmap')[LAYER]['map_topic'].endswith('/local')


def test_other_writers_of_speed_limits_go_through_the_monitor():
    zones = {'plugin': 'nav2_costmap_2d::SpeedFilter', 'speed_limit_topic': '/limit'}
    unrelated = zones | {'speed_limit_topic': '/for_the_arm'}
    tree = merge(
        user_tree(
            controller_server={'speed_limit_topic': 'limit'},
            global_costmap={'filters': ['zones', 'arm'], 'zones': zones, 'arm': unrelated},
            route_server={'smooth_corners': True},
        )
    ).parameters
    costmap = section(tree, 'global_costmap')
    inputs = section(tree, 'encounter_monitor')['speed_limit_inputs']
    assert section(tree, 'controller_server')['speed_limit_topic'] == 'speed_limit'
    assert costmap['arm'] == unrelated
    assert 'limit' in inputs
    assert costmap['zones']['speed_limit_topic'].lstrip('/') in inputs
    assert section(tree, 'route_server')['AdjustSpeedLimit']['speed_limit_topic'] in inputs


def test_sluggish_mppi_is_kept_with_advice():
    mppi = {'plugin': 'nav2_mppi_controller::MPPIController', 'CostCritic.cost_weight': 20.0}
    tree, log = merge(user_tree(controller_server={'Drive': mppi}))
    assert section(tree, 'controller_server')['Drive'] == mppi
    assert any('nav2_mppi.yaml' in line for line in log)
    assert any('may stall' in line for line in log)


def test_smac_gets_a_multiplier_unless_the_user_chose_one():
    smac = {'plugin': 'nav2_smac_planner/SmacPlanner2D'}
    block = merged('planner_server', planner_server={'GridBased': smac})['GridBased']
    assert block['cost_travel_multiplier'] >= 3
    smac['cost_travel_multiplier'] = 1.0
    tree, log = merge(user_tree(planner_server={'GridBased': smac}))
    assert section(tree, 'planner_server')['GridBased'] == smac
    assert any('paths cut close to people' in line for line in log)


@pytest.mark.parametrize(
    ('tree', 'message'),
    [
        ({'amcl': {'ros__parameters': {}}}, 'has no section global_costmap'),
        ({'a': user_tree(), 'b': user_tree()}, 'several robots: /a, /b'),
        (user_tree(global_costmap={'map_topic': '<robot_namespace>/map'}), 'Name the namespace'),
        (user_tree() | {'social_costmap': {'peak_cost': 5}}, 'has no ros__parameters below'),
        (user_tree(local_costmap={'unknown_cost_value': 0}), 'Remove unknown_cost_value'),
        (user_tree(local_costmap={'lethal_cost_threshold': 1}), 'Raise lethal_cost_threshold'),
        (user_tree(local_costmap={'plugins': 'lidar'}), "plugins is 'lidar'. Write a list"),
        (user_tree(local_costmap={'width': 'wide'}), "width is 'wide'. Write a number"),
        (user_tree(local_costmap={'rolling_window': 1}), 'Write true or false'),
    ],
)
def test_refusals_name_the_cause(tree, message):
    with pytest.raises(InputError, match=message):
        merge(tree)
