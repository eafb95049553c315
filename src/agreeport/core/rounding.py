"""The one rounding rule, shared by printed numbers and their benchmark labels."""

import math


def scaled_round(value: float, digits: int) -> int:
    """`value` in units of the last printed digit, with halves rounded away from zero.

    The nudge restores a half that binary arithmetic has left just short, such as .285.
    """
    units = math.floor(abs(value) * 10.0**digits + 0.5 + 1e-9)
    return -units if value < 0 else units
