"""Coordinates for classes that are far narrower than the gaps between them, or have no width."""

from typing import Any

import numpy as np

from lincls_core.language import value_error
from lincls_core.maths.arrays import Array
from lincls_core.numerics.columns import EPS, moments, rounding
from lincls_core.numerics.whitening import RESOLUTION, Whitening

BLUR = 0.01  # the most rounding in a score, as a share of the gap that it has to resolve
FLOOR = 1e-10, 0.01  # the least and most variance lent to a direction that has none


def zoom_in(groups: list[Array], white: Whitening, eps: Any) -> Whitening:
    """Coordinates in which the groups' spread about their own means is 1, however small it was.

    A direction with no spread at all is the best there is: the `ridge` gives it a large weight.
    """
    means, variances, _ = map(np.array, zip(*map(moments, groups), strict=True))
    residuals = np.vstack([(G - mean) @ white.A for G, mean in zip(groups, means, strict=True)])
    _, spread, turn = np.linalg.svd(np.linalg.qr(residuals, mode="r") / np.sqrt(len(residuals)))
    spread, A = np.append(spread, np.zeros(len(turn) - len(spread))), white.A @ turn.T
    noise = rounding(means, variances, eps).max(axis=0) @ np.abs(A)
    real = spread > 3 * noise + RESOLUTION * spread.max(initial=0)
    scale = np.where(real, spread, 1)
    # Scores keep most digits near the origin, so put it at the most central group.
    centre = means[np.square((means - np.median(means, axis=0)) @ A).sum(axis=1).argmin()]
    # The weight multiplies the rounding in z too, which must not drown the other directions.
    floor = np.where(real, 0, np.clip(white.noise / np.sqrt(FLOOR[0]), *FLOOR))
    Z = (means - centre) @ A / np.sqrt(scale**2 * real + floor)  # in deviations
    for z in Z[EPS * np.vecdot(Z, Z) > BLUR]:
        if BLUR * np.sort(np.square(Z - z).sum(axis=1))[1] < EPS * (z @ z):
            raise value_error(
                "Two classes lie together, millions of standard deviations from the others, where "
                "linear scores cannot tell them apart. Look for a missing-value code in X, or fit "
                "those classes alone."
            )
    inverse, log_zoom = scale[:, None] * turn @ white.inverse, -np.log(scale).sum()
    return Whitening(centre, A / scale, inverse, scale, np.inf, np.diag(floor), log_zoom)
