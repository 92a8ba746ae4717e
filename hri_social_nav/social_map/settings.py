"""The two settings of the social map: the default for driving, and the paper's."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass

from hri_social_nav.errors import InputError


@dataclass(frozen=True)
class Settings:
    """The shape of the default map, calibrated on SocNav1's ratings (Manso et al., CC BY 4.0).

    A weight is the share of a sample's feature vector that the sample reconstructs on its own.

    Attributes:
        kernel_width: Standard deviation of the Gaussian kernel, in metres.
        facing_length: Metres from a standing person to their front sample.
        middle_weight: Of the sample halfway there.
        front_weight: Of the front sample.
        shared_weight: Of each sample between two people who share space.
        talking_distance: Metres up to which two who face each other fully share space.
        talking_angle: Radians that both must turn away to share none.
    """

    kernel_width: float = 0.41
    facing_length: float = 1.197
    middle_weight: float = 0.202
    front_weight: float = 0.07
    shared_weight: float = 0.186
    talking_distance: float = 3.571
    talking_angle: float = 0.5

    def __post_init__(self) -> None:
        _require(self, kernel_width=(0.3, 2), facing_length=(0, 1.25), talking_angle=(0.1, 1.5))
        _require(self, middle_weight=(0, 0.9), front_weight=(0, 0.9), shared_weight=(0, 0.9))
        _require(self, talking_distance=(0, 5))

    @property
    def gamma(self) -> float:
        """The kernel is exp(-gamma d²)."""
        return 0.5 / self.kernel_width**2


@dataclass(frozen=True)
class PaperSettings:
    """The estimator of Papadakis, Spalanzani and Laugier (2013): exact, slow and flat-topped.

    Attributes:
        sigma: Of the Gaussian that Eq. 1 reshapes, in metres.
        k: Frontal expansion of Eq. 1.
        gamma: Per square metre. The paper's 0.03 has no unit; in metres one person fills a room.
        samples: A person of full certainty.
        max_error: The share of the spectrum that is cut.
    """

    sigma: float = 0.4
    k: float = 2.0
    gamma: float = 1.0
    samples: int = 111
    max_error: float = 0.05

    def __post_init__(self) -> None:
        _require(self, sigma=(0.01, 10), k=(1, 3), gamma=(1e-3, 1e3))
        _require(self, samples=(1, math.inf), max_error=(1e-6, 0.99))


def _require(settings: Settings | PaperSettings, **ranges: tuple[float, float]) -> None:
    values = asdict(settings)
    for name, (low, high) in ranges.items():
        if not low <= values[name] <= high:
            raise InputError(f'{name}: is {values[name]}. Give a value from {low} to {high}.')
