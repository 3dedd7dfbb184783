import io
import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from core import estimate_effect, find_drivers, prepare, read_table
from core.runtime.jobs import call_key
from core.samples import open_sample
from core.tables import role_proposal, schema
from core.tables.schema import as_table
from core.tables.variables import Variable

FRAME = pd.DataFrame({"size": list("abca"), "price": [1.5, 2.0, 3.0, 4.0]})


@pytest.fixture
def calls(monkeypatch):
    """How often each column is inferred, and how often the roles' structure is sought."""
    counts = Counter()

    def counting(module, name, key):
        function = getattr(module, name)

        def counted(first, *rest):
            counts[key(first)] += 1
            return function(first, *rest)

        monkeypatch.setattr(module, name, counted)

    counting(schema, "infer_variable", lambda column: column.name)
    counting(role_proposal, "find_structure", lambda frame: "the roles")
    return counts


def test_a_table_has_no_attrs_and_its_frame_for_users_carries_them_on():
    logged = prepare(read_table(b"price,n\n$1.50,2\n$2.50,7\n").frame, logs=["price"]).frame
    for frame in (logged, read_table(io.BytesIO(logged.to_parquet())).frame):
        table = as_table(frame)
        assert frame.attrs and not table.frame.attrs
        assert table.schema["log of price"] == Variable("log of price", "number", (), "$", "price", ("log",))


def test_derived_tables_share_what_is_known_and_forget_what_changed(calls):
    table = as_table(FRAME)
    assert table.select(["size"]).renumbered().schema["size"].kind == "category"
    assert table.declare(units={"price": "€"}).schema["size"] is table.schema["size"]
    assert calls == {"size": 1}
    assert (
        table.schema["price"].unit == "" and table.declare(units={"price": "€"}).schema["price"].unit == "€"
    )
    assert table.assign({"size": [0, 1, 1, 0]}).schema["size"].kind == "yes_no"
    assert table.rows([0, 1]).schema["size"].levels == ("a", "b")
    assert table.schema["size"].levels == ("a", "b", "c")


def test_a_job_is_known_by_the_values_and_declarations_and_not_by_what_is_cached():
    def key(table):
        return call_key(prepare, [table], {})

    used = as_table(FRAME)
    dict(used.schema)
    assert key(used) == key(as_table(FRAME)) == key(pickle.loads(pickle.dumps(used)))
    others = [
        used.declare(units={"price": "€"}),
        used.declare([Variable("size", "scale")]),
        used.declare(cuts={"size": "price"}),
        used.assign({"price": FRAME.price + 1}),
    ]
    assert len({key(used), *map(key, others)}) == 5


def test_an_effect_infers_each_column_once_and_proposes_the_roles_once(calls):
    frame = open_sample("shops").dataset.table.frame
    estimate_effect(frame, "Price", "Sales")
    assert calls["the roles"] == calls["Sales"] == max(calls.values()) == 1


def test_drivers_propose_the_roles_once(calls):
    find_drivers(pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=list("abc")), "c")
    assert calls == dict.fromkeys([*"abc", "the roles"], 1)
