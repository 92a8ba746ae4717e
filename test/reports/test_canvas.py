import numpy as np
import pytest
from support.actors import record, walks

from hri_social_nav.reports import scene_film
from hri_social_nav.reports.canvas import PERSON, Canvas, Line, Raster, Sketch


def changed(canvas, sketch):
    """The mean column and row of the pixels that a sketch adds to an empty one."""
    drawn, empty = (np.asarray(canvas.draw(s), int) for s in (sketch, Sketch(sketch.bounds)))
    return np.argwhere(np.abs(drawn - empty).max(axis=2) > 30).mean(axis=0)[::-1]


@pytest.mark.parametrize('corner', [(0.0, 0.0), (5e5, 5.4e6)])
def test_raster_lines_and_people_share_their_coordinates(corner):
    x, y = corner
    bounds, canvas = (x, y, x + 10, y + 5), Canvas({})
    values = np.zeros((5, 10))
    values[3, 1] = 1
    cell = changed(canvas, Sketch(bounds, raster=Raster(values, corner, 1.0)))
    line = Line(np.array([(1, 3.5), (2, 3.5)]) + corner, 'red', 2)
    person = np.array([[x + 1.5, y + 3.5, np.nan, 0, 0]])
    assert changed(canvas, Sketch(bounds, lines=[line])) == pytest.approx(cell, abs=1.5)
    assert changed(canvas, Sketch(bounds, people=person)) == pytest.approx(cell, abs=1.5)


def test_a_long_walk_is_thinned_and_followed(monkeypatch):
    monkeypatch.setattr(scene_film, 'MOST_PICTURES', 6)
    scene = record({'a': walks(0j, 1.4 + 0.3j)}, 600, rate=1)
    pictures = list(scene_film.film(scene, -np.inf, np.inf)[0])
    assert len(pictures) == 6
    assert len({picture.size for picture in pictures}) == 1
    for picture in pictures:
        plot = np.asarray(picture)[:-40]
        assert (plot == list(bytes.fromhex(PERSON[1:]))).all(axis=2).sum() > 10
