from pathlib import Path

import pytest
import yaml
from support.nav2_trees import USER_PARAMS, user_tree

from hri_social_nav.errors import InputError
from hri_social_nav.nav2.bringup import bringup_parameters

CONFIG = Path(__file__).parents[2] / 'config'


def saved(tmp_path, tree):
    path = tmp_path / 'nav2.yaml'
    path.write_text(yaml.safe_dump(tree))
    return path


def test_a_namespace_on_top_is_taken_off_since_nav2_puts_it_back(tmp_path):
    path = saved(tmp_path, {'r1': user_tree()})
    tree = bringup_parameters(path, namespace='r1').parameters
    assert tree == bringup_parameters(USER_PARAMS, namespace='r1').parameters
    assert 'local_costmap/local_costmap' in tree
    with pytest.raises(InputError, match=r'nav2.yaml: .* Add namespace:=r1'):
        bringup_parameters(path)


def test_placeholders_are_resolved_before_the_merge_reads_them(tmp_path):
    values = {'update_frequency': '$(var rate)', 'map_topic': '<robot_namespace>/floor'}
    path = saved(tmp_path, user_tree(global_costmap=values))
    tree = bringup_parameters(path, namespace='r1', substitute=lambda _: '8.0').parameters
    assert tree['global_costmap/global_costmap']['ros__parameters']['update_frequency'] == 8
    assert tree['social_costmap']['ros__parameters']['map_topic'] == '/r1/floor'


@pytest.mark.parametrize(('name', 'key'), [('rpp', 'desired_linear_vel'), ('mppi', 'vx_max')])
def test_a_shipped_controller_keeps_the_users_top_speed(name, key):
    tree = bringup_parameters(USER_PARAMS, [CONFIG / f'nav2_{name}.yaml']).parameters
    server = tree['controller_server']['ros__parameters']
    assert server['controller_plugins'] == ['Drive']
    assert name.replace('rpp', 'pursuit') in server['Drive']['plugin']
    assert server['Drive'][key] == 0.26
    assert not [name for name in server if 'max_vel_x' in name]


def test_humble_spells_planners_with_a_slash():
    merged = bringup_parameters(USER_PARAMS, [CONFIG / 'nav2_smac.yaml'], distribution='humble')
    planner = merged.parameters['planner_server']['ros__parameters']['GridBased']
    assert planner['plugin'] == 'nav2_smac_planner/SmacPlanner2D'
