"""The checks on a causal graph in words, and what to try for those that fail."""

from ...words import counted, listed, named, quoted
from ..grading import Finding
from .checks import enough_rows
from .graph import Graph, GraphCheck

_TITLES = {
    "noise": "Shape of the noise",
    "independence": "Hidden common causes",
    "linearity": "Straightness of the relations",
    "discrete": "Columns with few values",
    "time": "Drift over time",
    "groups": "Groups of rows",
    "size": "Number of rows",
}
_PASSED = {
    "noise": "The noise is lopsided, flat or long-tailed enough to reveal which way arrows point.",
    "independence": "No sign of any. A hidden cause that some column follows closely would leave no sign.",
    "linearity": "No arrow's relation bends clearly.",
    "discrete": "Every column takes many different values.",
    "time": "No column was seen to drift, or to follow its value in the row before.",
    "groups": "No column of labels splits the rows into groups that clearly differ.",
}
_REMEDIES = {
    "noise": "Say which columns come first under “What you know”, or add rows.",
    "independence": "Add the column that might drive both.",
    "linearity": "Use the automatic method, which allows curves, or take logs on the Data page.",
    "discrete": "Use the automatic method, or put it in a tier under “What you know”.",
    "time": "Name the dates in the roles on the Data page or, if they are named, try a longer delay.",
    "groups": "Name that column as a group in the roles on the Data page.",
    "size": "Add rows, or choose fewer columns.",
}


def _pairs(check: GraphCheck, most: int) -> str:
    return listed((f"{quoted(a)} with {quoted(b)}" for a, b in check.subjects), most=most)


def fault_words(check: GraphCheck) -> str:
    """A failed check in a few words."""
    match check.kind:
        case "noise":
            return f"bell-shaped noise in {named(check.columns, most=2)}"
        case "independence":
            return f"signs of a hidden cause behind {named(check.subjects[0])}"
        case "linearity":
            return f"a curve between {named(check.subjects[0])}"
        case "discrete":
            return f"few distinct values in {named(check.columns, most=2)}"
        case "groups":
            return f"they come in groups, by {named(check.by)}"
    return "there are too few"


def _seen(graph: Graph, check: GraphCheck) -> str:
    columns, failed = named(check.columns), check.status == "failed"
    match check.kind:
        case "size":
            size = f"{counted(graph.rows, 'row')} for {len(graph.order)} columns"
            if check.status == "passed":
                return f"There are {size}."
            blind = ", and the other checks can notice little" if failed else ""
            return (
                f"{size} are few: arrows may be missing or point the wrong way{blind}. "
                f"Aim for {enough_rows(len(graph.order)):,} or more."
            )
        case "noise" if graph.model.design.mixed:
            if check.status == "passed":
                return "Every arrow whose direction is not given fits clearly better than its reverse."
            return f"The table fits about as well either way round for {_pairs(check, 3)}."
        case _ if check.status == "passed":
            return _PASSED[check.kind]
        case "noise":
            cost = "LiNGAM cannot tell which way an arrow between two such columns points."
            return f"The noise in {columns} looks bell-shaped (Gaussian). {cost}"
        case "independence":
            return (
                f"What the graph leaves unexplained is still related in {_pairs(check, 3)}. "
                "A cause that is not in the table would do that, "
                "as would a wrong arrow, or causes that do not simply add up."
            )
        case "linearity":
            return f"The relation bends for {_pairs(check, 3)}, so a single weight misdescribes it."
        case "discrete":
            cost = "Such a column is easily taken for a cause when it is an outcome."
            return f"There are few distinct values, or mostly one, in {columns}. {cost}"
        case "time":
            along = f"along {named(check.by)}" if check.by else "down the table"
            return (
                f"Values of {columns} drift, have a season, or resemble the ones before, {along}. "
                "Their links were tried again on the changes from row to row, and have low trust "
                "unless they show there too."
            )
    return (
        f"The groups in {named(check.by)} differ in {columns}. "
        "Those differences can pass for arrows that do not hold within any group."
    )


def check_finding(graph: Graph, check: GraphCheck) -> Finding:
    text = _seen(graph, check)
    if check.status == "caution" and check.kind != "size" and not check.arrows:
        return Finding("caution", _TITLES[check.kind], f"{text} No arrow found here depends on that.")
    if check.arrows:
        text += f" Doubt falls on {counted(check.arrows, 'arrow')}" + (
            ", which chance alone could explain." if check.status == "passed" else "."
        )
    return Finding(
        check.status, _TITLES[check.kind], text, "" if check.status == "passed" else _REMEDIES[check.kind]
    )
