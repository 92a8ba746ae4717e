import runpy
import sys
from pathlib import Path

from matplotlib.image import imread

EXAMPLE = Path(__file__).parents[2] / 'docs' / 'examples' / 'parzen.py'


def test_the_parzen_example_draws_its_picture(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, 'argv', ['parzen.py', str(tmp_path / 'parzen.png')])
    runpy.run_path(str(EXAMPLE))
    assert imread(tmp_path / 'parzen.png').std() > 0.05
