import shutil
from dataclasses import replace

import pytest

pytest.importorskip('rosbags')
pytest.importorskip('playwright')

from playwright import sync_api
from support.bags import passes

from hri_social_nav.files import open_recording
from hri_social_nav.files.csv_output import write_scenes
from hri_social_nav.reports.replay.run import ReplaySettings, replay

MARKUP = '</script><!--<img src=x onerror=alert(1)>$script&amp;'
PIXELS = "document.getElementById('view').toDataURL()"


@pytest.fixture(scope='module')
def browser():
    program = shutil.which('chromium') or shutil.which('chromium-browser')
    if not program:
        pytest.skip('chromium is not on PATH')
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    page = browser.new_page()
    trouble = []
    for event in ('pageerror', 'console', 'dialog'):
        page.on(event, lambda what: trouble.append(what))
    page.on('request', lambda asked: asked.is_navigation_request() or trouble.append(asked))

    def show(*scenes, **settings):
        path = tmp_path / '<b>&amp;.csv'
        with path.open('w') as stream:
            write_scenes(scenes, stream)
        with open_recording(path) as recording:
            replay(recording, tmp_path, ReplaySettings(**settings))
        page.goto((tmp_path / 'report.html').as_uri())
        return page

    yield show
    page.close()
    assert not trouble


def test_the_slider_the_list_and_play_move_the_scene(show):
    page = show(passes(), limits={'--max-violations': 0})
    assert page.inner_text('#outcome') == 'failed'
    assert '0.10 m' in page.inner_text('#tiles')
    assert 'personal_space_intrusions' in page.inner_text('#metrics')
    assert page.locator('.row .badge').all_inner_texts() == ['satisfied', 'violated']
    start = page.evaluate(PIXELS)
    page.fill('#time', '2')
    assert page.inner_text('#clock').startswith('0:02.0 / 0:07.9')
    assert page.evaluate(PIXELS) != start
    page.fill('#filter', 'violated')
    alarm = page.inner_text('.row').partition('alarm at ')[2]
    page.click('.row')
    assert page.inner_text('#clock').startswith(f'{alarm} /')
    page.select_option('#speed', '64')
    page.click('#play')
    sync_api.expect(page.locator('#clock')).to_contain_text('0:07.9 /')


def test_names_stay_text(show):
    page = show(replace(passes(), name='1'), replace(passes(ids=(MARKUP, '007')), name=MARKUP))
    assert page.locator('.row strong').all_inner_texts() == ['wide', 'close', MARKUP, '007']
    assert page.title() == 'Replay of <b>&amp;.csv'
    page.locator('.row').nth(2).click()
    assert page.input_value('#scene') == MARKUP
    assert page.locator('img, b').count() == 0


def test_one_instant_without_a_robot(show):
    scene = passes()
    page = show(replace(scene, t=scene.t[1:3], who=scene.who[1:3], states=scene.states[1:3]))
    assert page.is_visible('#notice')
    assert page.inner_text('#present') == '2 present'
