import pytest

from core.errors import InputError
from core.settings import arguments
from core.tables.reading.like import read_like
from core.tables.reading.reader import read_table

from .files import seen, xlsx


def like(first, second, matches=None, **options):
    first, second = (each.encode() if isinstance(each, str) else each for each in (first, second))
    earlier = read_table(first, **options)
    table = read_like(second, earlier, matches)
    assert read_table(second, **arguments(table.found)).frame.equals(table.frame)
    return table


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["1.407,5", "921"], ["1.378", "1.221"], [1378, 1221]),
        (["1.407,5", "921"], ["1.378", "0.25"], [1.378, 0.25]),
        (["1,407.5", "921"], ["1,378"], [1378]),
        (["01/13/2024"], ["10/01/2024"], ["2024-10-01"]),
        (["13/01/2024"], ["10/01/2024"], ["2024-01-10"]),
        (["01/13/2024"], ["10/01/2024", "25/01/2024"], ["2024-01-10", "2024-01-25"]),
        (["01/13/2024"], ["25/01/2024"], ["2024-01-25"]),
        (["007", "012"], ["120"], ["120"]),
        ([f"2020.0{n}" for n in range(1, 9)], ["2021.10"], ["2021-10-01"]),
    ],
)
def test_what_is_open_follows_the_earlier_file_and_what_is_proved_follows_this_one(first, second, expected):
    table = like(*("k;v\n" + "".join(f"a;{cell}\n" for cell in cells) for cells in (first, second)))
    assert seen(table)["v"] == expected and not table.doubts


def test_the_header_is_found_by_its_names_whatever_their_case_and_spacing():
    first = "Report\nShop name,Net sales\na,5\nb,7\n"
    table = like(first, "Report\nBy,Ann,for,May\nSHOP_NAME,net  sales,,\nc,9\n", header_row=2)
    assert seen(table) == {"Shop name": ["c"], "Net sales": [9]}


def test_the_users_matches_are_remembered():
    table = like("k;Ads\na;1,5\n", "k;Adverts\na;1.378\n", {"Adverts": "Ads"})
    assert seen(table)["Ads"] == [1378]
    assert list(read_like(b"k;adverts\na;2\n", table).frame) == ["k", "Ads"]
    with pytest.raises(InputError, match="Two columns"):
        read_table(b"a,b\n1,2\n", names={"a": "b"})


def test_an_older_encoding_is_kept_until_the_file_is_unicode():
    text = "k,v\nΑθήνα,5\n"
    for encoding in ("cp1253", "utf-8"):
        assert seen(like(text.encode("cp1253"), text.encode(encoding), encoding="cp1253"))["k"] == ["Αθήνα"]


@pytest.mark.parametrize(
    ("first", "sheets", "expected", "doubted"),
    [
        ("May", ["June"], "June", False),
        ("May", ["May", "June"], "June", True),
        ("North", ["North", "South"], "North", True),
    ],
)
def test_the_sheet_is_found_by_its_columns(first, sheets, expected, doubted):
    def book(names):
        return xlsx({"Summary": [["x"], [1], [5], [9]], **{name: [["k", "v"], [name, 5]] for name in names}})

    table = like(book([first]), book(sheets), sheet=first)
    assert (seen(table)["k"], bool(table.doubts)) == ([expected], doubted)


def test_a_file_that_is_no_table_is_refused_as_ever():
    with pytest.raises(InputError, match="web page"):
        like("k,v\na,5\n", "<html><title>Sign in</title>")


def test_an_encoding_that_was_only_guessed_stays_in_doubt():
    content = "k,v\nKöln,5\nSüd,7\n".encode("cp1252")
    assert [doubt.kind for doubt in like(content, content).doubts] == ["encoding"]
    assert not like(content, content, encoding="cp1252").doubts
