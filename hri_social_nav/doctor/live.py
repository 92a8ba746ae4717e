"""Findings about a running ROS graph. It only listens and reads parameters."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python

from hri_social_nav.doctor.recorded import nav2_findings
from hri_social_nav.messages.adapters import supports
from hri_social_nav.pipeline.message_parts import ERROR, OK, WARN, Status

_OURS = ('social_costmap', 'encounter_monitor')
_COSTMAPS = ('local_costmap', 'global_costmap')
_SERVICE_TIMEOUT = 3.0


def examine_graph(namespace: str, seconds: float) -> list[Status]:
    """Listen for a while to everything in the namespace."""
    rclpy.init(args=[])
    node = rclpy.create_node('hri_social_nav_doctor')
    try:
        return list(_Examination(node, f'/{namespace.strip("/")}/'.replace('//', '/')).run(seconds))
    finally:
        node.destroy_node()
        rclpy.try_shutdown()


class _Examination:
    def __init__(self, node: Node, prefix: str) -> None:
        self._node, self._prefix = node, prefix
        self._reports: dict[str, list[Status]] = {}

    def run(self, seconds: float) -> Iterator[Status]:
        self._listen(seconds)
        for name in _OURS:
            yield from self._own_node(name)
        yield self._trackers()
        parameters = {name: self._parameters(name) for name in self._named(*_OURS, *_COSTMAPS)}
        yield from self._nav2(parameters)
        yield from self._clocks(parameters)
        yield from self._speed_writers()

    def _listen(self, seconds: float) -> None:
        end, heard = time.monotonic() + seconds, set()
        while time.monotonic() < end:
            for topic, types in self._topics():
                if 'diagnostic_msgs/msg/DiagnosticArray' in types and topic not in heard:
                    heard.add(topic)
                    self._node.create_subscription(DiagnosticArray, topic, self._note, 10)
            rclpy.spin_once(self._node, timeout_sec=0.1)

    def _note(self, array: Any) -> None:
        rows = [row for row in array.status if row.name.partition(': ')[0] in _OURS]
        if rows:
            self._reports[rows[0].hardware_id] = [
                Status(row.name, row.level[0], row.message) for row in rows
            ]

    def _topics(self) -> list[tuple[str, list[str]]]:
        return sorted(self._node.get_topic_names_and_types())

    def _named(self, *names: str) -> list[str]:
        everyone = self._node.get_node_names_and_namespaces()
        found = {f'{space.rstrip("/")}/{name}' for name, space in everyone if name in names}
        return sorted(name for name in found if name.startswith(self._prefix))

    def _own_node(self, name: str) -> Iterator[Status]:
        running = self._named(name)
        if not running:
            yield Status(
                name,
                ERROR,
                'Not running. Start social_nav.launch.py or navigation.launch.py, with the same '
                'ROS_DOMAIN_ID as this shell.',
            )
        for each in running:
            mute = [Status(name, ERROR, 'Sent no diagnostics. Read its log, or try --seconds 10.')]
            space = each.removesuffix(name).lstrip('/')
            yield from (
                row._replace(name=space + row.name) for row in self._reports.get(each, mute)
            )

    def _trackers(self) -> Status:
        found = [
            f'{topic} ({kind})'
            for topic, types in self._topics()
            for kind in types
            if supports(kind) and self._node.count_publishers(topic)
        ]
        if not found:
            return Status('trackers', ERROR, 'No topic carries people. Start a tracker.')
        return Status('trackers', OK, f'Topics that can carry people: {", ".join(found)}.')

    def _nav2(self, parameters: dict[str, dict[str, Any]]) -> Iterator[Status]:
        costmaps = self._named(*_COSTMAPS)
        if not costmaps:
            yield Status('Nav2', WARN, 'No costmap is running, so no setting was checked.')
        for name in costmaps:
            if not parameters.get(name):
                yield Status('Nav2', WARN, f'{name} did not give its parameters. Try again.')
        tree = {
            name: {'ros__parameters': parameters[name]} for name in costmaps if parameters.get(name)
        }
        if tree:
            yield from nav2_findings(tree)

    def _clocks(self, parameters: dict[str, dict[str, Any]]) -> Iterator[Status]:
        simulated = [name for name, values in parameters.items() if values.get('use_sim_time')]
        real = [name for name, values in parameters.items() if values.get('use_sim_time') is False]
        if simulated and real:
            words = f'use_sim_time is set on {", ".join(simulated)} but not on {", ".join(real)}.'
            yield Status('clocks', ERROR, f'{words} Give them all the same.')

    def _speed_writers(self) -> Iterator[Status]:
        for monitor in self._named('encounter_monitor'):
            topic = monitor.removesuffix('encounter_monitor') + 'speed_limit'
            writers = {each.node_name for each in self._node.get_publishers_info_by_topic(topic)}
            if others := sorted(writers - {'encounter_monitor'}):
                yield Status(
                    'speed limit',
                    WARN,
                    f'{", ".join(others)} can overwrite our limit on {topic}. Route it through '
                    'encounter_monitor, as `hri-social-nav nav2-params` does.',
                )

    def _parameters(self, name: str) -> dict[str, Any]:
        (listed,) = self._call(ListParameters, f'{name}/list_parameters', [{}])
        keys = listed.result.names if listed else []
        # One at a time: a single parameter without a value would empty the whole answer.
        answers = self._call(
            GetParameters, f'{name}/get_parameters', [{'names': [k]} for k in keys]
        )
        return {
            key: parameter_value_to_python(answer.values[0])
            for key, answer in zip(keys, answers, strict=True)
            if answer and answer.values and answer.values[0].type
        }

    def _call(self, service: Any, name: str, requests: list[dict[str, Any]]) -> list[Any]:
        """The answers; None from the first that does not come."""
        client = self._node.create_client(service, name)
        answers: list[Any] = []
        for request in requests if client.wait_for_service(_SERVICE_TIMEOUT) else []:
            future = client.call_async(service.Request(**request))
            rclpy.spin_until_future_complete(self._node, future, timeout_sec=_SERVICE_TIMEOUT)
            if not future.done():
                break
            answers.append(future.result())
        self._node.destroy_client(client)
        return answers + [None] * (len(requests) - len(answers))
