import re
import runpy
from collections import Counter
from pathlib import Path

from hri_social_nav.encounters import load_formulas
from hri_social_nav.encounters.recorded import judge_frames
from hri_social_nav.files import read_scenes
from hri_social_nav.people.playback import frames

DOCS = Path(__file__).parents[2] / 'docs'
BLOCKS = dict(re.findall(r'```(\w+)\n(.*?)```', (DOCS / 'formulas.md').read_text('utf-8'), re.S))


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(DOCS / 'examples' / 'encounters.py'))
    Path('passes.csv').write_text(capsys.readouterr().out)
    exec(BLOCKS['python'])
    assert 'visitor satisfied' in capsys.readouterr().out

    example = DOCS / 'examples' / 'keep_right.yaml'
    assert BLOCKS['yaml'] == example.read_text()
    formulas, scenes = load_formulas(example), read_scenes(Path('passes.csv'))
    found = Counter(each.verdict for s in scenes for each in judge_frames(formulas, frames(s)))
    assert found == {'satisfied': 24, 'violated': 6}
