import copy
import pickle

from core.notes import Note, Weight, weighing


def test_a_note_is_a_string_that_keeps_its_facts_when_copied():
    note = Note("Used 3 of 4 rows.", "rows", Weight.CAVEAT, ["Price"])
    assert note == "Used 3 of 4 rows." and isinstance(note, str)
    for twin in (pickle.loads(pickle.dumps(note)), copy.deepcopy(note)):
        assert (twin, twin.kind, twin.weight, twin.columns) == (note, "rows", Weight.CAVEAT, ("Price",))


def test_each_sentence_has_one_place_which_is_its_heaviest():
    notes = [
        "plain",
        Note("twice"),
        Note("chosen", weight=Weight.CONTEXT),
        Note("twice", weight=Weight.CAVEAT),
    ]
    assert [weighing(weight, notes) for weight in Weight] == [("plain",), ("chosen",), ("twice",)]
