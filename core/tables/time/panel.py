"""The former home of these names."""

from .panels.building import to_panel as to_panel
from .panels.proposal import value_columns as value_columns
