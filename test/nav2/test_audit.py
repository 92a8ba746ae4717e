import pytest
from support.nav2_trees import leaves, section, user_tree

from hri_social_nav.nav2.audit import audit
from hri_social_nav.nav2.params import merge


def test_stock_costmaps_lack_the_layer():
    findings = audit(user_tree())
    assert [finding.partition(':')[0] for finding in findings] == [
        'global_costmap',
        'local_costmap',
    ]
    assert all('nav2-params' in finding for finding in findings)


@pytest.mark.parametrize(
    ('node', 'fault', 'remedy'),
    [
        ('global_costmap', {'use_maximum': False}, 'Set use_maximum: true on the costmap'),
        ('global_costmap', {'trinary_costmap': True}, 'Set trinary_costmap: false'),
        ('global_costmap', {'plugins': ['hri_social_layer']}, 'resizes this costmap'),
        ('global_costmap', {'hri_social_layer.subscribe_to_updates': False}, 'only the blank'),
        ('local_costmap', {'track_unknown_space': True}, 'Set track_unknown_space: false'),
        ('local_costmap', {'rolling_window': False}, 'resizes this costmap'),
        ('local_costmap', {'hri_social_layer.enabled': False}, 'switched off'),
    ],
)
def test_each_fault_is_found_in_live_parameters(node, fault, remedy):
    values = leaves(section(merge(user_tree()).parameters, node))
    live = {'.'.join(path): value for path, value in values.items()}
    name = f'/r1/{node}/{node}'
    assert audit({name: {'ros__parameters': live}}) == []
    [finding] = audit({name: {'ros__parameters': live | fault}})
    assert finding.startswith(f'r1/{node}: ')
    assert remedy in finding
