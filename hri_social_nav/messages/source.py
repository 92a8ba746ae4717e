"""One topic's way from queued detections to tracks."""

from __future__ import annotations

from cmath import rect
from contextlib import suppress
from math import inf

from hri_social_nav.messages.detection import THE_ROBOT
from hri_social_nav.messages.health import TopicHealth
from hri_social_nav.messages.inbox import Batch, Inbox
from hri_social_nav.messages.placement import Placement, find_placement
from hri_social_nav.messages.robot import RobotLocator
from hri_social_nav.messages.settings import FeedSettings
from hri_social_nav.people.association import Associator
from hri_social_nav.people.model import Robot
from hri_social_nav.people.rigid import Transform
from hri_social_nav.people.tracker import Row, Sighting, Tracker
from hri_social_nav.people.transforms import MissingTransform, TransformBuffer

# Once the wait is over, TF that ends this long (s) before a stamp is better than no people.
STALE_TF = 1.0
# A sensor that moves (m/s) or turns (rad/s) faster than this was relocated, not driven.
FASTEST_DRIVE, FASTEST_TURN = 3.0, 4.0
# How many sightings count when judging whether a track is the robot.
SELF_MEMORY = 50


class Source:
    """Places, filters and tracks the people of one topic."""

    def __init__(
        self,
        settings: FeedSettings,
        tf: TransformBuffer,
        locator: RobotLocator,
        health: TopicHealth,
    ) -> None:
        self.period = 0.9 / settings.max_rate
        self.inbox = Inbox(health, self.period)
        self._settings, self._tf, self._locator, self._health = settings, tf, locator, health
        self._tracker = Tracker(settings.track_timeout)
        self._associator = Associator(self._tracker)
        self._on_robot: dict[str, int] = {}
        self._poses: dict[str, Transform] = {}
        self._last = -inf

    def advance(self, now: float) -> tuple[float, Robot | None] | None:
        """Track the oldest message that TF can place: its time and the robot then, or None."""
        waiting = self.inbox.waiting
        while waiting:
            batch = waiting[0]
            t, tolerance = self._transform_time(batch)
            patient = now - batch.arrival < self._settings.transform_wait
            placements, missing = self._placements(
                batch, t, 0.0 if patient and t == batch.stamp else tolerance
            )
            # One frame that stays missing must not keep delaying the people in the others.
            if missing and patient and not (placements and self._health.unconnected):
                return None
            waiting.popleft()
            self._health.unconnected = missing
            if missing and not placements:
                self._health.people = 0
                self._health.reject('no transform')
                continue
            robot = self._locator.locate(t, tolerance)
            sightings = self._sightings(batch, placements, robot)
            self._follow_corrections(batch.t, sightings, placements, t)
            self._track(batch.t, sightings, robot)
            return batch.t, robot
        return None

    def present(self, t: float) -> dict[str, Row]:
        """This topic's people at `t`."""
        rows = self._tracker.present(t)
        return {name: row for name, row in rows.items() if self._on_robot.get(name, 0) <= 0}

    def _transform_time(self, batch: Batch) -> tuple[float, float]:
        """When to ask TF, which may share the stamp's clock or the node's, and how strictly."""
        newest = self._tf.newest
        if not batch.stamp:
            return (
                (batch.t, inf)
                if newest is None or abs(newest - batch.t) < STALE_TF
                else (newest, inf)
            )
        if newest is not None and abs(newest - batch.stamp) < abs(newest - batch.t):
            return batch.stamp, STALE_TF
        return batch.t, STALE_TF

    def _placements(
        self, batch: Batch, t: float, tolerance: float
    ) -> tuple[dict[str, Placement], str]:
        placements, missing = {}, ''
        for frame in dict.fromkeys(
            detection.frame or batch.frame for detection in batch.detections
        ):
            try:
                placements[frame] = find_placement(self._tf, self._settings, frame, t, tolerance)
            except MissingTransform as error:
                missing = str(error)
        return placements, missing

    def _sightings(
        self, batch: Batch, placements: dict[str, Placement], robot: Robot | None
    ) -> list[Sighting]:
        sightings = []
        centre = complex(robot.x, robot.y) if robot else None
        for detection in batch.detections:
            placement = placements.get(detection.frame or batch.frame)
            if placement is None:
                self._health.drop('no transform')
                continue
            sighting = placement.place(detection)
            if centre is not None and abs(sighting[1] - centre) > self._settings.max_range:
                self._health.drop('beyond max_range')
            else:
                sightings.append(sighting)
        return sightings

    def _follow_corrections(
        self, t: float, sightings: list[Sighting], placements: dict[str, Placement], tf_time: float
    ) -> None:
        """Offer the tracks each change in TF that was localisation and not motion."""
        fixed, odom = self._settings.fixed_frame, self._settings.odom_frame
        watched = dict(placements) if len(placements) == 1 else {}
        if odom != fixed and self._tf.newest is not None:
            with suppress(MissingTransform):
                watched = {
                    odom: Placement(self._tf.lookup(fixed, odom, tf_time, inf), True),
                    **watched,
                }
        dt = t - self._last
        for frame, (pose, grounded) in watched.items():
            before = self._poses.get(frame, pose)
            if before == pose:
                continue
            x, y, yaw = pose.after(before.inverse()).planar()
            turn = rect(1.0, yaw)
            step = complex(*pose.translation[:2]) - complex(*before.translation[:2])
            if (
                grounded
                or abs(step) > 0.1 + FASTEST_DRIVE * dt
                or abs(yaw) > 0.1 + FASTEST_TURN * dt
            ):
                self._associator.realign(t, sightings, turn, complex(x, y))
        self._poses = {frame: placement.transform for frame, placement in watched.items()}
        self._last = t

    def _track(self, t: float, sightings: list[Sighting], robot: Robot | None) -> None:
        names = self._associator.update(t, sightings)
        # Votes, not one look: someone who walks into the robot must not vanish just then.
        votes = {n: vote for n, vote in self._on_robot.items() if n in self._tracker.tracks}
        if robot:
            centre = complex(robot.x, robot.y)
            for name, sighting in zip(names, sightings, strict=True):
                vote = votes.get(name, 0)
                if abs(sighting[1] - centre) < self._settings.self_radius:
                    votes[name] = min(vote + 1, SELF_MEMORY)
                elif vote > -SELF_MEMORY:
                    votes[name] = vote - 1
        self._on_robot = votes
        selves = [name for name in names if votes.get(name, 0) > 0]
        for _ in selves:
            self._health.drop(THE_ROBOT)
        self._health.people = len(names) - len(selves)
        self._health.kept += self._health.people
