"""How this page's tables show their numbers."""

from typing import Any

import pandas as pd
import streamlit as st


def rounded(table: pd.DataFrame) -> dict[str, Any]:
    """A `column_config` with about three digits for each column's typical value."""
    config = {}
    for name, column in table.select_dtypes("number").items():
        typical = column[column != 0].abs().median()
        decimals = 0 if not typical < 100 else 1 if typical >= 10 else 2 if typical >= 1 else 3
        config[str(name)] = st.column_config.NumberColumn(format=f"%,.{decimals}f")
    return config
