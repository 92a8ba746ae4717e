"""Adapters for detectors, whose entries may be any object and need not have ids."""

from __future__ import annotations

from typing import Any

from hri_social_nav.messages.adapters.trackers import HIDDEN
from hri_social_nav.messages.detection import NO_DEPTH, Detection, Reading, certainty, forward, xyz
from hri_social_nav.messages.settings import FeedSettings
from hri_social_nav.messages.skeleton import COCO_FROM_ONE, ZED_FORMATS, leftward
from hri_social_nav.people.rigid import Vector

# A person's box that is larger than this is in pixels, not metres.
LARGEST_BOX = 4.0
ZED_UNTRACKED, ZED_HIDDEN, ZED_LOST = 0, 2, 3
LEAST_JOINT_SCORE = 0.3


def pose_array(pose: Any, _: FeedSettings) -> Reading:
    """A Pose. The identity quaternion is what an untouched one holds, so it means unknown."""
    turn = pose.orientation
    return Detection('', xyz(pose.position), None, forward(turn) if any(xyz(turn)) else None)


def vision(detection: Any, settings: FeedSettings) -> Reading:
    """vision_msgs/Detection3D, by its best hypothesis. A box does not tell front from back."""
    position, score = xyz(detection.bbox.center.position), 1.0
    in_metres = max(xyz(detection.bbox.size)) < LARGEST_BOX
    if detection.results:
        best = max(detection.results, key=lambda result: _hypothesis(result)[1])
        label, score = _hypothesis(best)
        if refusal := _other_class(label, settings):
            return refusal
        if any(own := xyz(best.pose.pose.position)):
            position, in_metres = own, True
    if not in_metres or not any(position):
        return NO_DEPTH
    name, frame = getattr(detection, 'id', ''), detection.header.frame_id
    return Detection(name, position, certainty=certainty(score), frame=frame)


def zed(body: Any, settings: FeedSettings) -> Reading:
    """zed_msgs/Object. label_id is the track, and skeletons are labelled Body_<id>."""
    is_body = body.skeleton_available or body.label.startswith('Body_')
    if not is_body and (refusal := _other_class(body.label, settings)):
        return refusal
    state = body.tracking_state
    if state == ZED_LOST:
        return 'given up by the tracker'
    left = None
    if body.skeleton_available:
        joints = body.skeleton_3d.keypoints
        left = leftward(lambda i: _floats(joints[i].kp), ZED_FORMATS.get(body.body_format, ()))
    tracked = state != ZED_UNTRACKED and body.label_id >= 0
    return Detection(
        str(body.label_id) if tracked else '',
        _floats(body.position),
        _floats(body.velocity) if tracked else None,
        left=left,
        certainty=certainty(body.confidence / 100.0) * (HIDDEN if state == ZED_HIDDEN else 1.0),
    )


def yolo(detection: Any, settings: FeedSettings) -> Reading:
    """yolo_msgs/Detection. The box names its own frame; the header's is the image's."""
    if refusal := _other_class(detection.class_name or str(detection.class_id), settings):
        return refusal
    box, skeleton = detection.bbox3d, detection.keypoints3d
    if not box.frame_id:
        return f'{NO_DEPTH}: set use_3d and subscribe to detections_3d'
    joints = {}
    if skeleton.frame_id in ('', box.frame_id):
        joints = {j.id: xyz(j.point) for j in skeleton.data if j.score >= LEAST_JOINT_SCORE}
    return Detection(
        detection.id,
        xyz(box.center.position),
        left=leftward(joints.get, COCO_FROM_ONE),
        certainty=certainty(detection.score),
        frame=box.frame_id,
    )


def _hypothesis(result: Any) -> tuple[str, float]:
    if hasattr(result, 'hypothesis'):
        return result.hypothesis.class_id, result.hypothesis.score
    return str(result.id), result.score  # ROS 1


def _other_class(label: str, settings: FeedSettings) -> str:
    """Why this label is no person; empty if it is one, or if there is no label."""
    if not label or label.lower() in map(str.lower, settings.person_classes):
        return ''
    return f"class '{label}' is not in person_classes"


def _floats(array: Any) -> Vector:
    x, y, z = array.tolist()
    return x, y, z
