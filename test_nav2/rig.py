"""The benchmark's world, with the probes that the tests need."""

import itertools
import math
import re
import subprocess
import sys
import time
from functools import partial

import numpy as np

from benchmarks.closed_loop import results, scenarios, stack
from benchmarks.closed_loop.world import NOBODY, World
from hri_social_nav.nav2.costmap import SCOPES, Costmap
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.ros.interfaces import LATCHED

LETHAL, UNKNOWN = 254, 255
DOMAINS = itertools.cycle(range(80, 90))


def standing(*places):
    return scenarios.steady(*((x, y, math.nan, 0, 0) for x, y in places))


def paint(cells, xs, ys, value):
    grid = Geometry(*scenarios.ORIGIN, scenarios.RESOLUTION, *cells.shape)
    (row, column), (row_end, column_end) = (grid.cell(x, y) for x, y in zip(xs, ys, strict=True))
    cells[row:row_end, column:column_end] = value
    return cells


class Rig(World):
    def __init__(self, namespace=''):
        super().__init__(next(DOMAINS), namespace)
        self.limits, self.errors = [], []
        self.listen('nav2_msgs/msg/SpeedLimit', f'{self.prefix}speed_limit', self.limits.append)
        self.listen('diagnostic_msgs/msg/DiagnosticArray', f'{self.prefix}diagnostics', self._note)
        self.other_writer = self.publisher(
            'nav2_msgs/msg/SpeedLimit', f'{self.prefix}speed_limit/input'
        )
        self._costmaps = {}
        for scope in SCOPES:
            keep = partial(self._costmaps.__setitem__, scope)
            topic = f'{self.prefix}{scope}_costmap/costmap_raw'
            self.listen('nav2_msgs/msg/Costmap', topic, keep, LATCHED)

    def start(self, folder, tree=None, *, mapped=True, **arguments):
        tree = tree or stack.stock_parameters()
        for scope in SCOPES:
            Costmap(tree, scope, '', []).set('publish_frequency', 8.0, '')
        if mapped:
            self.show_map(scenarios.floor_plan())
        self.place(-3, 0)
        self.people = None
        stack.start(self, tree, folder, **arguments)
        self.wait(lambda: self.log.count('Reading geometry_msgs') >= 2, 'both nodes to listen')

    def reset(self):
        self.show_map(scenarios.floor_plan())
        self.show(NOBODY)
        self.place(-3, 0)
        self.spin(2)
        self.wait(lambda: not self.limit, 'the last limit to go')
        self.limits.clear()
        self.errors.clear()

    @property
    def limit(self):
        return self.limits[-1].speed_limit if self.limits else 0.0

    def costmap(self, scope):
        """Nav2's own cells, and where they lie."""
        self.wait(lambda: scope in self._costmaps, f'the {scope} costmap')
        info, data = self._costmaps[scope].metadata, self._costmaps[scope].data
        corner = info.origin.position
        geometry = Geometry(corner.x, corner.y, info.resolution, info.size_y, info.size_x)
        return np.array(data, np.uint8).reshape(info.size_y, info.size_x), geometry

    def cost(self, scope, x, y):
        """At a point on the map."""
        cells, geometry = self.costmap(scope)
        if scope == 'local':
            origin, turn = self._odom
            place = (complex(x, y) - origin) * np.exp(-1j * turn)
            x, y = place.real, place.imag
        return int(cells[geometry.cell(x, y)])

    def costs(self, x, y):
        return [self.cost(scope, x, y) for scope in SCOPES]

    def seconds_until(self, condition, what):
        start = time.monotonic()
        self.wait(condition, what)
        return time.monotonic() - start

    def pid(self, name):
        return int(re.findall(rf'\[{name}-\d+\]: process started with pid \[(\d+)\]', self.log)[-1])

    def meet(self, people, goal, *, talking=False, **options):
        """Drive among people to a goal that must be reached, and measure how that went."""
        self.show(people, 2)
        drive = self.drive(*goal, **options)
        assert drive.reached, self.log
        return results.measure(scenarios.Scenario(people, talking=talking), drive.track)

    def doctor(self):
        """Its report, while the world goes on."""
        command = [sys.executable, '-m', 'hri_social_nav', 'doctor']
        with subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, text=True
        ) as run:
            self.wait(lambda: run.poll() is not None, 'the doctor', 90)
            return run.returncode, run.stdout.read()

    def _note(self, diagnostics):
        self.errors += [row.name for row in diagnostics.status if row.level == row.ERROR]
