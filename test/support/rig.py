"""Our nodes as processes on simulated time, which advances only as a test sends frames."""

import math

import numpy as np
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter

from hri_social_nav.demo.grid_reader import GridReader
from hri_social_nav.demo.player import EPOCH, Player, people_message
from hri_social_nav.pipeline.grids import Geometry

ROOM = Geometry(-10.0, -10.0, 0.05, 400, 400)
BOTH = ('social_costmap', 'encounter_monitor')


def standing(*places):
    return np.array([(x, y, math.nan, 0.0, 0.0) for x, y in places]).reshape(-1, 5)


class Rig:
    def __init__(self, stage):
        self.stage, self.player, self.t = stage, Player(stage), EPOCH
        self.local = GridReader(stage, 'social_costmap/local')
        self.whole = GridReader(stage, 'social_costmap/global')
        self.robot, self.odom = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
        self.processes, self.diagnostics = {}, {}
        stage.listen('diagnostic_msgs/msg/DiagnosticArray', 'diagnostics', self._note)

    def start(self, *names, room=ROOM, cells=None, **parameters):
        for name in names:
            self.processes[name] = self.stage.start(name, use_sim_time=True, **parameters)
        if room:
            self.map = self.player.send_map(room, cells)
        self.player.wait_for_nodes(len(names))
        return self

    def collect(self, type_name, topic):
        messages = []
        self.stage.listen(type_name, topic, messages.append)
        return messages

    def step(self, states=None, ids=None, *, frame='odom', stamp=None, tf=True):
        """Advance 0.1 s. Without states the tracker is silent."""
        self.t += 0.1
        self.player.send_clock(self.t)
        if tf:
            self.player.send_robot(self.t, self.robot, self.odom)
        if states is not None:
            ids = ids or [f'p{n}' for n in range(len(states))]
            stamp = self.t if stamp is None else stamp
            self.player.people.publish(people_message(stamp, ids, states, frame))
        self.stage.spin(0.03)

    def until(self, condition, what, states=None, **options):
        """Keep sending the same people until the condition holds."""
        self.stage.wait(lambda: condition() or self.step(states, **options), what)

    def clear(self):
        return self.local.cells.max() == self.whole.cells.max() == -1

    def said(self, name, words=''):
        """The latest diagnostic of that name, if it has these words."""
        row = self.diagnostics.get(name)
        return row if row and words in row.message else None

    def set(self, node, name, value):
        client = self.stage.node.create_client(SetParameters, f'{node}/set_parameters')
        self.stage.wait(client.service_is_ready, 'the parameter service')
        self.stage.spin(0.2)
        change = Parameter(name, value=value).to_parameter_msg()
        future = client.call_async(SetParameters.Request(parameters=[change]))
        self.stage.wait(future.done, 'an answer')
        return future.result().results[0]

    def assert_unharmed(self):
        assert [process.poll() for process in self.processes.values()] == [None] * len(
            self.processes
        )
        assert 'skipped:' not in self.stage.log

    def _note(self, array):
        self.diagnostics.update({row.name: row for row in array.status})
