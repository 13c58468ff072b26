"""Axis limits, ticks and tick labels."""

import math

from linreg._utils.formatting import format_number, round_significant

PADDING_FRACTION = 0.06  # of the range, added at each end
MAX_TICKS = 7
MAX_TICK_LABEL_LENGTH = 8  # characters
OFFSET_THRESHOLD = 20  # half-widths from 0, beyond which ticks share leading digits

# The smallest range that floats can subdivide.
MIN_RELATIVE_RANGE = 1e-13
MIN_ABSOLUTE_RANGE = 1e-250

FLOAT_EXPONENT_RANGE = range(-323, 309)  # the powers of ten that a float can hold


def ensure_min_half_width(half_width: float, center: float) -> float:
    """Return half_width, or a larger one if floats near center cannot subdivide it."""
    if half_width > max(MIN_RELATIVE_RANGE * abs(center), MIN_ABSOLUTE_RANGE):
        return half_width
    return abs(center) / 2 if abs(center) > MIN_ABSOLUTE_RANGE else 1.0


class Axis:
    """Padded limits that contain low and high, and ticks that map values to labels."""

    def __init__(
        self, title: str, low: float, high: float, min_tick_spacing: int = 0
    ) -> None:
        center = (low + high) / 2
        half_width = ensure_min_half_width((high - low) / 2, center)
        half_width *= 1 + 2 * PADDING_FRACTION
        self.title = title
        self.low = center - half_width
        self.high = center + half_width

        values = _compute_ticks(self.low, self.high, min_tick_spacing)
        labels = [_format_tick(value) for value in values]
        has_long_labels = max(map(len, labels)) > MAX_TICK_LABEL_LENGTH
        if has_long_labels and abs(self.low) > OFFSET_THRESHOLD * half_width:
            # The ticks share their leading digits, so subtract the first as an offset.
            sign = "-" if center > 0 else "+"
            self.title += f" {sign} {_format_tick(abs(values[0]))}"
            spacing = round_significant(values[1] - values[0], 1)
            offsets = [round_significant(i * spacing, 2) for i in range(len(values))]
            labels = [_format_tick(offset) for offset in offsets]
        self.ticks = dict(zip(values, labels, strict=True))


def make_log_axis(title: str, low: float, high: float) -> Axis:
    """Return an axis from low to high, whose coordinates are the log10 of values."""
    title = f"{title} (log scale)"
    axis = Axis(title, math.log10(low), math.log10(high), min_tick_spacing=1)
    exponents = [int(tick) for tick in axis.ticks if int(tick) in FLOAT_EXPONENT_RANGE]
    axis.ticks = {
        exponent: _format_tick(float(f"1e{exponent}")) for exponent in exponents
    }
    return axis


def _format_tick(value: float) -> str:
    return format_number(value, max_fixed_notation=10 ** (MAX_TICK_LABEL_LENGTH - 1))


def _compute_ticks(low: float, high: float, min_spacing: float) -> list[float]:
    """Return ticks from low to high, spaced by 1, 2, 5 or 10 times a power of ten."""
    raw_spacing = max((high - low) / MAX_TICKS, min_spacing)
    exponent = math.floor(math.log10(raw_spacing))
    unit = 10.0**exponent
    mantissa = min(factor for factor in (1, 2, 5, 10) if factor * unit >= raw_spacing)

    first = math.ceil(low / mantissa / unit)
    last = math.floor(high / mantissa / unit)
    # Parsing a literal gives 0.3, where 3 * 0.1 would give 0.30000000000000004.
    return [float(f"{i * mantissa}e{exponent}") for i in range(first, last + 1)]
