"""Has a logistic or softmax fit reached the optimum? If not, why not?"""

from typing import Any

import numpy as np

from lincls_core.estimator.problems import ConvergenceWarning, SeparationWarning
from lincls_core.language import later, say
from lincls_core.maths.optimisers import newton_direction
from lincls_core.numerics.far_rows import Whitened
from lincls_core.numerics.separation import MAX_WEIGHTS, separation

# A Newton step's promise, gᵀH⁻¹g, is also the squared distance to the optimum in standard errors.
CLOSE = 1e-4  # within 1% of a standard error, which no data could tell from the optimum
NEWTON_STEPS = 200  # at most: enough to pass a far row
RISEN = 1.01  # times the least loss so far: more than the jitter of a good learning rate

NO_MAXIMUM = later(
    "{kind} Larger weights then always fit better, so the likelihood has no maximum. The fit "
    "stopped at finite weights, but their size is arbitrary and the probabilities are "
    "overconfident. Set l2 above 0."
)
SHORT = later(
    "The fit stopped at step {step} with a loss of {loss:.6g}, short of the optimum. {advice}"
)


def diagnose(model: Any, E: Whitened) -> Warning | None:
    """What is wrong with the last weights in the model's `history_`, if anything."""
    last, halfway = model.history_[-1], model.history_[len(model.history_) // 2]
    w, descent = E.white.rewhiten(last.w), model.solver in ("gd", "sgd")
    cut_short = last.step == model.max_iter and not descent
    crawled = last.step >= NEWTON_STEPS and halfway.loss > last.loss + CLOSE
    if E.far and (crawled or last.w.size > MAX_WEIGHTS):
        flat = False  # far rows can make every promise small, long before the optimum
    elif last.settled or cut_short or E.n_weights > MAX_WEIGHTS:  # no need for H, or no room
        flat = last.settled
    else:
        g = E.gradient(w)
        flat = abs(np.vdot(g, newton_direction(g, E.hessian(w)))) < CLOSE

    if not model.l2 and (kind := separation(w, E, E.white.noise, flat)):
        return SeparationWarning(say(NO_MAXIMUM, kind=say(kind)))
    if flat:
        return None
    risen = last.step == 0 or last.loss > RISEN * min(step.loss for step in model.history_)
    advice = say('Raise max_iter, standardise the features, or use solver="auto".')
    if cut_short:
        advice = say("Raise max_iter.")
    elif not descent:
        advice = say("Look for extreme values in X, or raise l2.")
    elif model.learning_rate and risen:
        advice = say('Lower learning_rate, standardise the features, or use solver="auto".')
    return ConvergenceWarning(say(SHORT, step=last.step, loss=last.loss, advice=advice))
