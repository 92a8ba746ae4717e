"""Rigid motions in space, on plain floats: for one transform, NumPy's overhead would dominate."""

from __future__ import annotations

from math import acos, atan2, hypot, sin
from typing import NamedTuple

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


class Transform(NamedTuple):
    """Takes points from a source frame into a target frame. The quaternion is x, y, z, w."""

    translation: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)

    def rotate(self, vector: Vector) -> Vector:
        """Turn a direction or a velocity."""
        x, y, z, w = self.rotation
        a, b, c = vector
        i, j, k = 2.0 * (y * c - z * b), 2.0 * (z * a - x * c), 2.0 * (x * b - y * a)
        return a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i

    def apply(self, point: Vector) -> Vector:
        """Move a point."""
        a, b, c = self.rotate(point)
        x, y, z = self.translation
        return a + x, b + y, c + z

    def after(self, first: Transform) -> Transform:
        """`first`, then this."""
        x, y, z, w = self.rotation
        a, b, c, d = first.rotation
        rotation = (
            w * a + x * d + y * c - z * b,
            w * b - x * c + y * d + z * a,
            w * c + x * b - y * a + z * d,
            w * d - x * a - y * b - z * c,
        )
        return Transform(self.apply(first.translation), rotation)

    def inverse(self) -> Transform:
        """The way back."""
        x, y, z, w = self.rotation
        back = Transform(rotation=(-x, -y, -z, w))
        a, b, c = back.rotate(self.translation)
        return Transform((-a, -b, -c), back.rotation)

    def towards(self, end: Transform, share: float) -> Transform:
        """Part of the way to `end`: along a line, turning evenly by the shorter arc."""
        (x, y, z), (i, j, k, w) = self
        (a, b, c), (p, q, r, s) = end
        cosine = i * p + j * q + k * r + w * s
        old, new = 1.0 - share, share
        translation = (old * x + new * a, old * y + new * b, old * z + new * c)
        if abs(cosine) < 1.0 - 1e-12:
            angle = acos(abs(cosine))
            old, new = sin(old * angle) / sin(angle), sin(new * angle) / sin(angle)
        if cosine < 0.0:
            new = -new
        return Transform(
            translation,
            (old * i + new * p, old * j + new * q, old * k + new * r, old * w + new * s),
        )

    def planar(self) -> tuple[float, float, float]:
        """The source frame's x, y and yaw, seen from above."""
        x, y, _ = self.rotate((1.0, 0.0, 0.0))
        return self.translation[0], self.translation[1], atan2(y, x)


IDENTITY = Transform()


def unit(quaternion: Quaternion) -> Quaternion | None:
    """The quaternion at length 1, or None if it is zero or not finite."""
    x, y, z, w = quaternion
    length = hypot(x, y, z, w)
    return (x / length, y / length, z / length, w / length) if 1e-6 < length < 1e6 else None
