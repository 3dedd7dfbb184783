"""Columns as they cross the door of the public API, with their declarations in `attrs`."""

from core.tables.schema import as_table


def variable_of(column):
    return as_table(column.to_frame()).schema[column.name]


def declare_units(frame, units):
    return as_table(frame).declare(units=units).to_frame()
