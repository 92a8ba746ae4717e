import dataclasses
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / 'README.md', *sorted(ROOT.glob('docs/*.md'))]


def table_row(field):
    default = list(field.default) if isinstance(field.default, tuple) else field.default
    allowed = ' to '.join(f'{limit:g}' for limit in field.metadata.get('range', ()))
    allowed = allowed or ', '.join(field.metadata.get('choices', ()))
    shown = str(default).lower() if isinstance(default, bool) else repr(default)
    return f'| `{field.name}` | `{shown}` | {allowed} | {field.metadata["help"]} |'


def test_the_parameter_and_topic_tables_are_true(rig):
    from rcl_interfaces.srv import ListParameters

    from hri_social_nav.messages.settings import FeedSettings
    from hri_social_nav.nav2.governor import GovernorSettings
    from hri_social_nav.pipeline import settings
    from hri_social_nav.ros.speed_limit import LimiterSettings

    kinds = [FeedSettings, GovernorSettings, LimiterSettings]
    kinds += filter(dataclasses.is_dataclass, vars(settings).values())
    fields = [field for kind in kinds for field in dataclasses.fields(kind)]
    page = (ROOT / 'docs/parameters.md').read_text()
    assert set(re.findall(r'^\| `\w+` \| `.*', page, re.M)) == set(map(table_row, fields))

    rig.start('social_costmap', 'encounter_monitor')
    declared, node = set(), rig.stage.node
    for name in rig.processes:
        client = node.create_client(ListParameters, f'{name}/list_parameters')
        rig.stage.wait(client.service_is_ready, 'the parameter service')
        rig.stage.spin(0.2)
        answer = client.call_async(ListParameters.Request())
        rig.stage.wait(answer.done, 'the parameters')
        declared.update(answer.result().result.names)
        topics = node.get_publisher_names_and_types_by_node(name, '/')
        topics += node.get_subscriber_names_and_types_by_node(name, '/')
        for topic, (kind,) in topics:
            if topic not in ('/rosout', '/parameter_events', '/clock', '/people'):
                assert f'| `{topic[1:]}` | {kind.replace("/msg", "")} |' in page
    built_in = {'use_sim_time', 'start_type_description_service'}
    assert declared - built_in == {field.name for field in fields}


@pytest.mark.parametrize('page', PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_python_blocks_run(page, tmp_path):
    text = page.read_text()
    for target in re.findall(r'\]\((?!https?:|#)([^)#]+)', text):
        assert (page.parent / target).exists(), target
    for script, output in re.findall(r'^python (docs/examples/\S+) > (\S+)', text, re.M):
        (tmp_path / output).write_bytes(subprocess.check_output([sys.executable, ROOT / script]))
    for block in re.findall(r'```python\n(.*?)```', text, re.S):
        subprocess.run([sys.executable, '-c', block], cwd=tmp_path, check=True)
