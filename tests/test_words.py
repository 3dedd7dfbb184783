import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.settings import require_choice, require_range
from core.words import (
    FRACTION,
    amount,
    chance_words,
    counted,
    decimals_for,
    difference,
    exact_percent,
    listed,
    number,
    percent,
    shortened,
    significant,
)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1234567.8, "1,234,568"),
        (-0.012345, "−0.0123"),
        (2.5, "2.5"),
        (100, "100"),
        (99.99, "100"),
        (3e-9, "3.00e−09"),
    ],
)
def test_number(value, text):
    assert number(value) == text


@given(st.floats(allow_nan=False, min_value=-1e300, max_value=1e300, allow_subnormal=False))
def test_a_number_reads_back_to_three_digits(value):
    assert float(number(value).replace(",", "").replace("−", "-")) == pytest.approx(value, rel=5e-3, abs=0)


def test_lists_and_counts():
    assert listed("abc") == "a, b and c"
    assert listed("abcd", most=2) == "a, b and 2 more"
    assert (counted(1, "row"), counted(1200, "row"), percent(0.123)) == ("1 row", "1,200 rows", "12%")


@pytest.mark.parametrize("value", [0, 11, 2.5, float("nan"), "3", None, True])
def test_a_setting_out_of_range_is_refused_by_name(value):
    with pytest.raises(InputError, match=r"“size”.*whole number from 1 to 10"):
        require_range("size", value, 1, 10)


def test_an_unknown_choice_lists_the_known_ones():
    with pytest.raises(InputError, match="“a” or “b”"):
        require_choice("method", "c", ("a", "b"))


def test_amounts_carry_their_units():
    assert [amount(-1200, "$"), amount(12.53, "€"), amount(3.21, "kg")] == ["−$1,200", "€12.53", "3.21 kg"]
    assert amount(12.5, "%") == amount(0.125, FRACTION) == "12.5%"
    assert [amount(days, "days") for days in (2, 0.5, 0.01)] == ["2 days", "12 hours", "14.4 minutes"]
    assert difference(0.02, FRACTION, signed=True) == "+2 percentage points"


def test_per_cents_and_rounding():
    assert [percent(share, signed=True) for share in (0.123, 0, -0.0123)] == ["+12%", "0%", "−1.2%"]
    assert (exact_percent(0.975), chance_words(0.999), chance_words(1)) == ("97.5%", "over 99%", "100%")
    assert (significant(12345, 2), decimals_for(0.0123), decimals_for(12345)) == (12000, 4, -2)


def test_a_shortened_name_keeps_both_ends():
    assert (shortened("North branch 12", 10), shortened("North", 10)) == ("Nort…ch 12", "North")
