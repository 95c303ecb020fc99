"""Kinds of parameter. A model's annotations name them, and `fit` checks each value."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Annotated, Any, NamedTuple

from lincls_core.estimator.validation import MAX_VALUE, float_or_nan
from lincls_core.language import later, value_error


class Rule(NamedTuple):
    holds: Callable[[Any], Any]
    message: str  # its fields are name, value and choices
    choices: Any = None


def one_of(*choices: Any) -> Rule:
    message = later("{name} should be one of {choices}, but got {value!r}.")
    return Rule(choices.__contains__, message, list(choices))


FINITE = Rule(
    lambda value: isinstance(value, float | Real) and abs(float_or_nan(value)) < MAX_VALUE,
    later("{name} should be a finite number (the limit is 1e140), but got {value!r}."),
)
WHOLE = Rule(
    lambda n: isinstance(n, int | Integral),
    later("{name} should be a whole number, but got {value!r}."),
)
POSITIVE = Rule(lambda x: x > 0, later("{name} should be above 0, but got {value!r}."))
NOT_NEGATIVE = Rule(lambda x: x >= 0, later("{name} should be 0 or more, but got {value!r}."))
SEED = Rule(
    lambda n: n is None or (WHOLE.holds(n) and n >= 0),
    later("{name} should be a whole number, 0 or more, but got {value!r}."),
)

Number = Annotated[float, FINITE]
Positive = Annotated[float, FINITE, POSITIVE]
NotNegative = Annotated[float, FINITE, NOT_NEGATIVE]
Count = Annotated[int, WHOLE, POSITIVE]
Seed = Annotated[int, SEED]
Flag = Annotated[bool, one_of(False, True)]


def check(name: str, value: Any, kind: Any) -> None:
    """Refuse a value that breaks one of its kind's rules. A kind may be `Count | None`, say."""
    options: Any = getattr(kind, "__args__", ())
    if type(None) in options:
        kind = None if value is None else options[0]
    for rule in getattr(kind, "__metadata__", ()):
        if isinstance(rule, Rule) and not rule.holds(value):
            raise value_error(rule.message, name=name, value=value, choices=rule.choices)
