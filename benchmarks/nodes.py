"""Both nodes as processes over DDS: latency, CPU and memory, busy and idle."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import psutil
from rclpy.serialization import serialize_message

from benchmarks.common import print_table
from hri_social_nav.demo.player import EPOCH, Player, people_message
from hri_social_nav.demo.stage import Stage
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.ros.interfaces import message_class

NODES = ('social_costmap', 'encounter_monitor')
MAP = Geometry(-50.0, -50.0, 0.05, 2000, 2000)
SECONDS = 15


@contextmanager
def running(**parameters: object) -> Iterator[tuple[Stage, Player, list[psutil.Process]]]:
    with Stage() as stage:
        processes = [psutil.Process(stage.start(name, **parameters).pid) for name in NODES]
        player = Player(stage)
        player.send_map(MAP)
        player.wait_for_nodes(2)
        yield stage, player, processes


def load(
    stage: Stage, processes: list[psutil.Process], rate: float, send: Callable[[float], None]
) -> list[float]:
    """Call `send` at that rate. Returns each node's share of a core, then each one's megabytes."""
    for process in processes:
        process.cpu_percent()
    start = time.monotonic()
    for step in range(round(SECONDS * rate)):
        send(step / rate)
        stage.spin(start + (step + 1) / rate - time.monotonic())
    shares = [process.cpu_percent() for process in processes]
    return shares + [process.memory_info().rss / 1e6 for process in processes]


def crowd(count: int, side: float, rate: float) -> list[object]:
    rng = np.random.default_rng(0)
    centres = rng.uniform(-side / 2, side / 2, (count, 2)) @ [1, 1j]
    speeds, phases = rng.uniform(0, 1.4, count), rng.uniform(0, 7, count)
    ids = [str(n) for n in range(count)]
    latencies: list[float] = []
    sent: list[float] = []

    def note(_: bytes) -> None:
        if sent:
            latencies.append(1e3 * (time.perf_counter() - sent.pop()))

    def send(t: float) -> None:
        spoke = np.exp(1j * (phases + speeds * t / 2))
        at, velocity = centres + 2 * spoke, 1j * speeds * spoke
        states = np.column_stack(
            [at.real, at.imag, np.angle(velocity), velocity.real, velocity.imag]
        )
        now = time.time()
        player.send_robot(now, (0.2 * t, 0.0, 0.0), (0.3, 0.2, 0.1))
        serialized = serialize_message(people_message(now, ids, states))
        sent[:] = [time.perf_counter()]
        player.people.publish(serialized)

    with running() as (stage, player, processes):
        patches = message_class('map_msgs/msg/OccupancyGridUpdate')
        stage.node.create_subscription(patches, 'social_costmap/global_updates', note, 5, raw=True)
        usage = load(stage, processes, rate, send)
    return [*np.percentile(latencies[10:], [50, 99]).tolist(), *usage]


def idle(clock_rate: float) -> list[object]:
    with running(use_sim_time=clock_rate > 0) as (stage, player, processes):
        send = (lambda t: player.send_clock(EPOCH + t)) if clock_rate else (lambda _: None)
        return ['', '', *load(stage, processes, clock_rate or 1, send)]


def soak(messages: int = 1_000_000, most_seconds: float = 1200) -> Iterator[list[object]]:
    """A 1 kHz tracker on fast simulated time, with a new id in every message."""
    received: dict[str, int] = {}

    def note(array: Any) -> None:
        for row in array.status:
            for pair in row.values:
                if pair.key == 'received':
                    received[row.hardware_id] = int(pair.value)

    with running(use_sim_time=True) as (stage, player, processes):
        stage.listen('diagnostic_msgs/msg/DiagnosticArray', 'diagnostics', note)
        deadline, step, milestone = time.monotonic() + most_seconds, 0, messages // 10
        while milestone <= messages and time.monotonic() < deadline:
            t = EPOCH + step / 1000
            if step % 10 == 0:
                player.send_clock(t)
                player.send_robot(t, (0.0, 0.0, 0.0))
                stage.spin(0.002)
            # Someone new walks at the robot every five seconds.
            walker = np.array([[6 - 1.2 * (t % 5), 0.1, np.nan, -1.2, 0.0]])
            player.people.publish(people_message(t, [f'id{step}'], walker))
            step += 1
            if len(received) == len(NODES) and min(received.values()) >= milestone:
                yield [milestone, *(f'{each.memory_info().rss / 1e6:.1f}' for each in processes)]
                milestone += messages // 10


def main() -> None:
    if sys.argv[1:] == ['soak']:
        print_table(
            'Ever-new ids. Target: flat', ['messages', 'costmap, MB', 'monitor, MB'], soak()
        )
        return
    print_table(
        'Nodes on a 2000 x 2000 map. Targets for 50 people: 15 ms, 25%, 200 MB; idle: 2%',
        [
            'load',
            'to global patch, median ms',
            '99th percentile',
            'costmap, % of a core',
            'monitor, %',
            'costmap, MB',
            'monitor, MB',
        ],
        [
            ['10 people on 10 m, 20 Hz', *crowd(10, 10, 20)],
            ['50 people on 20 m, 20 Hz', *crowd(50, 20, 20)],
            ['50 people on 90 m, 20 Hz', *crowd(50, 90, 20)],
            ['500 people on 63 m, 10 Hz', *crowd(500, 63, 10)],
            ['idle', *idle(0)],
            ['idle, 1 kHz /clock', *idle(1000)],
        ],
    )


if __name__ == '__main__':
    main()
