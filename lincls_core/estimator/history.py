"""A record of an iterative fit that cannot outgrow memory."""

from collections.abc import Iterable
from typing import Any

from lincls_core.estimator.progress import report
from lincls_core.language import later

STEP = later("Step {state.step:,}, loss {state.loss:.6g}")


def record(states: Iterable[Any], numbers_each: int, text: str = STEP, **fields: Any) -> list[Any]:
    """Every state while they fit; after that, evenly spaced ones with the first and the last."""
    limit = min(max(1_000_000 // numbers_each, 50), 10_000)
    kept, stride = list[Any](), 1
    for step, state in enumerate(states):
        if step % stride == 0 and len(kept) == limit:
            kept, stride = kept[::2], 2 * stride
        if step % stride == 0:
            kept.append(state)
            report(text, state=state, **fields)
    return kept if kept[-1] is state else [*kept, state]
