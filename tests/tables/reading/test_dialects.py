"""Random tables, written in random dialects and read back."""

import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.tables.reading.reader import read_table

DATE_FORMATS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%b-%y",
    "%B %d, %Y",
    "%Y/%m/%d %H:%M",
    "%m/%d/%y",
]
MARKS = [(".", ""), (".", ","), (".", "'"), (".", " "), (",", ""), (",", "."), (",", "\u00a0")]
WORDS = ["north", "NA", "a, b", 'say "hi"', "x;y", "café crème", "two\nlines", "=1+1"]


def write(seed):
    rng = np.random.default_rng(seed)

    def pick(options):
        return options[rng.integers(len(options))]

    count = int(rng.integers(4, 40))
    decimal, thousands = pick(MARKS)
    negative, money, absent = (
        pick(["-{}", "({})", "{}-"]),
        pick(["{}", "${}", "{} €"]),
        pick(["", "NA", "n/a", "-", "#N/A"]),
    )

    def spelled(value, places, dress="{}"):
        if np.isnan(value):
            return absent
        digits = f"{abs(value):,.{places}f}".translate({ord(","): thousands, ord("."): decimal})
        return (negative if value < 0 else "{}").format(dress.format(digits))

    # A day past the 12th, and amounts with cents, leave nothing ambiguous.
    days = pd.Timestamp("2021-03-20") + pd.to_timedelta(
        np.cumsum([0, *rng.integers(1, 9, count - 1)]), unit="D"
    )
    amounts = np.round(rng.normal(0, 10.0 ** rng.integers(0, 7), count), 2)
    amounts[1:][rng.random(count - 1) < 0.15] = np.nan
    units, shares = rng.integers(1, 90_000, count), rng.integers(-999, 999, count)
    codes = ["007", *(f"{code:03}" for code in rng.integers(0, 999, count - 1))]
    words = [pick(WORDS) for _ in range(count - 1)] + ["south"]
    columns = {
        "when": (days, days.strftime(pick(DATE_FORMATS))),
        "Größe": (amounts, [spelled(value, 2, money) for value in amounts]),
        "units sold": (units, [spelled(value, 0) for value in units]),
        "share, net": (shares / 1000, [spelled(value / 10, 1, "{}%") for value in shares]),
        "store": (codes, codes),
        "note": (words, words),
    }
    names = [
        name for name in rng.permutation(list(columns)).tolist() if name == "Größe" or rng.random() < 0.7
    ]
    names += ["units sold"] * (len(names) == 1)
    rows = [names, *map(list, zip(*(columns[name][1] for name in names), strict=True))]
    padding = [""] * (len(names) - 1) * pick([0, 1])
    if rng.random() < 0.3:
        rows.insert(int(rng.integers(1, len(rows))), padding)
    if rng.random() < 0.3:
        rows = [["Report for May", *padding], *[padding] * pick([0, 1]), *rows]
    if rng.random() < 0.3 and names[0] in ("when", "note") and "units sold" in names:
        rows.append(
            ["Total", *(spelled(units.sum(), 0) if name == "units sold" else "" for name in names[1:])]
        )
    text = io.StringIO()
    quoting = pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=pick(",;\t|"), lineterminator=pick(["\n", "\r\n"]), quoting=quoting).writerows(
        rows
    )
    encoding = pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return (
        text.getvalue().encode(encoding),
        encoding,
        pd.DataFrame({name: columns[name][0] for name in names}),
    )


@settings(max_examples=150)
@given(st.integers(0, 2**32))
def test_a_table_comes_back_as_it_was_written(seed):
    content, encoding, frame = write(seed)
    table = read_table(content)
    if encoding == "cp1252" and table.found.encoding not in ("cp1252", "utf-8"):
        # Three words in two languages are too few to tell.
        assert "encoding" in table.doubts[0]
        table = read_table(content, encoding=encoding)
    pd.testing.assert_frame_equal(table.frame, frame, check_dtype=False, rtol=1e-12)


@settings(max_examples=100)
@given(st.integers(0, 2**32), st.integers(0, 400), st.integers(0, 400), st.binary(max_size=4))
def test_a_damaged_file_gives_a_table_or_an_input_error(seed, start, length, junk):
    content = write(seed)[0]
    with suppress(InputError):
        frame = read_table(content[:start] + junk + content[start + length :]).frame
        assert len(frame) and frame.columns.is_unique


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize("written", ["2.{}70,53", "2,{}70.53", "2{}70,53 €", "2{}70,53 kg"])
@pytest.mark.parametrize(("labels", "place"), [(1, 1), (2, 0), (2, 1), (9, 9)])
def test_one_amount_among_text_columns_is_not_split_at_its_comma(separator, written, labels, place):
    def line(words, amount):
        return separator.join([*words[:place], amount, *words[place:]])

    amounts = [written.format(n % 10).replace("53", f"{53 + n // 10}") for n in range(30)]
    lines = [line([f"Label {n}" for n in range(labels)], "Amount")]
    lines += [line(["Dupont and Sons"] * labels, amount) for amount in amounts]
    frame = read_table("\n".join(lines).encode()).frame
    assert frame.shape == (30, labels + 1) and frame["Amount"][3] == 2370.53


@pytest.mark.parametrize("label", ["a;b", "red|large", "Store 12", "A 2008"])
def test_another_separator_inside_a_label_does_not_split_it(label):
    frame = read_table(("Shop name,v\n" + f"{label},300\n" * 9).encode()).frame
    assert frame.iloc[0].tolist() == [label, 300]


def test_numbers_in_an_address_do_not_make_spaces_the_separator():
    frame = read_table(("Address\tAmount\n" + "Ring 12, 80331\t370,5\n" * 60).encode()).frame
    assert frame.iloc[0].tolist() == ["Ring 12, 80331", 370.5]
