from datetime import date

import pytest

from core import InputError
from core.tables.time.holiday_calendars import FEASTS, feast_days, place_code, place_name, public_holidays


@pytest.mark.parametrize("spelling", ["US-IL", " us-il", "USA-IL", "United States-Illinois"])
def test_a_place_is_known_by_its_code_or_its_name(spelling):
    assert place_code(spelling) == "US-IL"
    assert place_name("US-IL") == "Illinois, United States"


def test_a_slip_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean “Germany”"):
        place_code("Germani")


def test_a_day_off_in_lieu_bears_its_holidays_name():
    assert (date(2022, 12, 26), "Christmas Day") in public_holidays("US", range(2022, 2023))


def test_each_feast_is_found_under_the_name_that_the_package_gives_it():
    found = [str(day) for feast in FEASTS for day in feast_days(feast, range(2021, 2022))]
    assert found == ["2021-04-04", "2021-05-02", "2021-02-12", "2021-05-13", "2021-07-20", "2021-11-04"]
