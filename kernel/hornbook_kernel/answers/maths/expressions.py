"""Comparing two numbers or expressions by their units and values (MATH-25 to MATH-27)."""

from fractions import Fraction
from typing import Final

from hornbook_kernel.answers.maths.arithmetic import are_equal, constant_value, rational_value
from hornbook_kernel.answers.maths.finishing import form_advice, is_handed_back
from hornbook_kernel.answers.maths.forms import PlainNumber, plain_number, unsigned
from hornbook_kernel.answers.maths.reading import without_unit
from hornbook_kernel.answers.maths.tree import BLANK, Node, holds, names_in, shape
from hornbook_kernel.answers.maths.units import PERCENT, Unit, named_unit
from hornbook_kernel.answers.maths.verdicts import (
    DIFFERENT,
    SAME,
    UNKNOWN,
    Comparison,
    Setting,
    Verdict,
    is_equal,
    of_equality,
    unfinished,
    unknown,
)

_AS_GOOD_AS_EQUAL: Final = Fraction(1, 10**9)
_NAMESAKES: Final = (("pounds", "£"), ("C", "°C"), ("°", "°C"), ("°", "°F"))
"""Units that people write alike."""
_ONE: Final = Fraction(1)


def compare_expressions(key: Node, response: Node, setting: Setting) -> Comparison:
    (wanted, key_unit), (given, unit) = without_unit(key), without_unit(response)
    if unit == key_unit:
        found = _compare_amounts(wanted, given, _ONE, setting)
    elif PERCENT in (unit, key_unit) and None in (unit, key_unit):
        found = _compare_with_percent(wanted, given, key_unit == PERCENT, setting)
    else:
        found = _compare_in_units(wanted, key_unit, given, unit, setting)
    if not is_equal(found) or (unit in (None, key_unit) and shape(wanted) == shape(given)):
        return found
    return unfinished("handed_back") if is_handed_back(response, wanted, setting.task) else found


def _compare_with_percent(key: Node, response: Node, on_key: bool, setting: Setting) -> Comparison:
    task = setting.task
    as_written = _compare_amounts(key, response, _ONE, setting)
    converted = _compare_amounts(
        key, response, 1 / PERCENT.size if on_key else PERCENT.size, setting
    )
    if not (is_equal(as_written) or is_equal(converted)):
        return converted
    asks_for_percent = task.asks("percent") and (on_key or not task.asks("number_form"))
    if is_equal(converted) and not asks_for_percent:
        style = plain_number(key)
        is_other_form = task.asks("number_form") and not on_key
        return unfinished(style.style if style else "form") if is_other_form else converted
    if asks_for_percent:
        return (
            as_written if is_equal(as_written) else unfinished("percent") if on_key else converted
        )
    return unknown("percent") if on_key else DIFFERENT


def _compare_in_units(
    key: Node, key_unit: Unit | None, response: Node, unit: Unit | None, setting: Setting
) -> Comparison:
    if unit is None or any({unit, key_unit} == {*map(named_unit, two)} for two in _NAMESAKES):
        return _compare_amounts(key, response, _ONE, setting)
    if key_unit is None:
        return _compare_with_added_unit(key, response, unit, setting)
    if unit.dimension != key_unit.dimension:
        is_rate = _is_rate_of(key_unit, unit) or _is_rate_of(unit, key_unit)
        return _compare_amounts(key, response, _ONE, setting) if is_rate else DIFFERENT
    found = _compare_amounts(key, response, unit.size / key_unit.size, setting)
    return unfinished("unit") if is_equal(found) and setting.task.asked_unit == key_unit else found


def _is_rate_of(rate: Unit, unit: Unit) -> bool:
    """Whether `rate` is `unit` for each hour, day or the like, which people leave unsaid."""
    periods = (named_unit(name) for name in ("hour", "day", "week", "month", "year"))
    return any(period and unit.times(period, -1) == rate for period in periods)


def _compare_with_added_unit(key: Node, response: Node, unit: Unit, setting: Setting) -> Comparison:
    """Compare a response that has a unit with a key that has none (MATH-27).

    The question has to say what the key counts.
    """
    task = setting.task
    as_written = _compare_amounts(key, response, _ONE, setting)
    rivals = [each for each in task.units if each.dimension == unit.dimension]
    if task.asked_unit in rivals:
        rivals = [each for each in rivals if each == task.asked_unit]
    if not rivals:
        is_strange = task.asked_unit and _is_another_measure(unit, task.asked_unit)
        return unknown("unit") if is_strange and is_equal(as_written) else as_written
    if unit in rivals and (len(rivals) == 1 or is_equal(as_written)):
        return as_written
    if is_equal(as_written) and task.asked_unit not in rivals:
        return unknown("unit")
    return _converted(key, response, unit, rivals, setting)


def _is_another_measure(unit: Unit, asked: Unit) -> bool:
    """Whether a unit measures something that has nothing to do with the asked unit.

    Kilograms are no days, but an area or a rate may follow from the unit that is asked for.
    """
    match unit.dimension:
        case [(measure, 1)]:
            return measure not in dict(asked.dimension)
    return False


def _converted(
    key: Node, response: Node, unit: Unit, rivals: list[Unit], setting: Setting
) -> Comparison:
    scales = (unit.size / rival.size for rival in rivals)
    is_hit = any(is_equal(_compare_amounts(key, response, scale, setting)) for scale in scales)
    if not is_hit:
        return DIFFERENT
    return unfinished("unit") if len(rivals) == 1 else unknown("unit")


def _compare_amounts(key: Node, response: Node, scale: Fraction, setting: Setting) -> Comparison:
    """Compare two amounts without their units. `scale` brings the response to the key's unit."""
    scaled = response
    if scale == 1 and shape(key) == shape(response):
        return SAME
    if scale != 1:
        scaled = Node("product", (response, Node("number", value=scale)))
    found = of_equality(are_equal(key, scaled))
    if found.verdict is Verdict.DIFFERENT:
        return _compare_unequal(key, scaled, response, setting)
    if found.verdict is Verdict.UNKNOWN:
        is_infinite = holds(key, "constant", "∞") != holds(response, "constant", "∞")
        return DIFFERENT if is_infinite else UNKNOWN
    advice = form_advice(key, response, setting.task, is_converted=scale != 1)
    return unfinished(advice) if advice else SAME


def _compare_unequal(key: Node, scaled: Node, response: Node, setting: Setting) -> Comparison:
    """Compare values that are not exactly equal (MATH-25).

    They may be within the tolerance, or one may be the other rounded.
    """
    wanted, given = constant_value(key), constant_value(scaled)
    if wanted is None or given is None:
        strangers = names_in(response) - names_in(key)
        if strangers and (BLANK in strangers or not strangers <= setting.task.variables):
            return unknown("letters")  # They may be a word, as in `5 men`.
        has_bars = holds(key, "call", "abs") != holds(response, "call", "abs")
        may_agree = has_bars or holds(key, "root") or holds(response, "root")
        if may_agree and are_equal(key, scaled, positive=True) and setting.task.asks("positive"):
            advice = form_advice(key, response, setting.task, is_converted=False)
            return unfinished(advice) if advice else SAME
        return DIFFERENT
    gap = abs(wanted - given)
    is_decimal = _places(key) or _places(response)
    if gap <= setting.tolerance or (
        is_decimal and gap <= abs(wanted) * _AS_GOOD_AS_EQUAL and _is_endless(key, scaled)
    ):
        return SAME if plain_number(response) or not plain_number(key) else unfinished("work_out")
    if _is_endless(key) and _is_approximation(wanted, gap, _places(response)):
        return unknown("exact")
    step, finer_step = _last_place(key), _last_place(response)
    is_finer = _is_endless(scaled) or 0 < finer_step < step
    if is_finer and gap * 2 <= step:
        if setting.task.asks("round"):
            return unfinished("round")
        if _places(key) and _is_endless(scaled):
            return unknown("decimal")
    return DIFFERENT


def _is_approximation(wanted: Fraction, gap: Fraction, places: int) -> bool:
    """Whether a decimal is close enough to be an endless value rounded.

    So 0.33 is for 1/3, and 28.3 and 28.26 (with 3.14 for π) are for 9π.
    """
    return (places > 1 and gap * 10**places < 1) or (places > 0 and gap * 500 < abs(wanted))


def _places(node: Node) -> int:
    node = unsigned(node)
    return node.text.count(".") if node.kind == "number" else 0


def _last_place(node: Node) -> Fraction:
    """What the last digit of a plain number counts: 1/10 for 2.5, and 100 for 2.5 × 10³.

    It is 0 for a fraction, a repeating decimal, and for anything that is not plain.
    """
    node = unsigned(node)
    if node.kind == "number" and node.text != "…":
        return Fraction(1, 10 ** _places(node))
    if plain_number(node) != PlainNumber("scientific"):
        return Fraction(0)
    digits, power = node.parts
    return _last_place(digits) * (rational_value(power) or 0)


def _is_endless(*nodes: Node) -> bool:
    """Whether one of these has no exact decimal."""
    values = [rational_value(node) for node in nodes]
    return any(v is None or pow(10, v.denominator.bit_length(), v.denominator) for v in values)
