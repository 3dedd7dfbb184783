"""Links that the table will not have as arrows: those with a hidden cause, and those stated the wrong way."""

from collections.abc import Collection, Sequence

import numpy as np

from ...methods.hidden_cause import one_way, shared_cause
from ...methods.order_search.design import Design, Rules
from ...notes import Note, Weight
from ...runtime.progress import Progress, Step, silent
from ...words import quoted
from .fitting import GraphFit
from .knowledge import arrow_name
from .model import GraphModel

_REJECTED, _FITS = 0.002, 0.01
_HINT, _LONE_HINT = 0.2, 0.05
_FALSE_FINDS = 0.02
_CANCELLING = 20
"""How much likelier a hidden cause is where two paths cancel, which otherwise takes a coincidence."""
_PLAINLY_REJECTED, _PLAINLY_FITS = 1e-6, 0.1
_PLAINLY_LINKED = 25
"""A squared correlation, times the rows."""
_FAINT = 0.05


def _apart(design: Design, fit: GraphFit, pair: Sequence[int], free: Collection[int] = ()) -> np.ndarray:
    """Two columns, less what the other causes of either explain. Those that are `free` do not count."""
    equations = [fit.equation(column) for column in pair]
    features = np.union1d(*(each.features for each in equations))
    features = features[~np.isin(design.terms[features], [*pair, *free])]
    outputs = np.array([each.outputs[0] for each in equations])
    left = design.data[outputs] - design.solve(features, outputs)[0].T @ design.data[features]
    return left - left.mean(axis=1, keepdims=True)


def _links_in_order(model: GraphModel, among: np.ndarray) -> list[tuple[int, int]]:
    place = np.argsort(model.fit.order)
    links = np.argwhere((model.fit.weights != 0) & among & np.outer(*[model.design.smooth] * 2)).tolist()
    return sorted(((a, b) for a, b in links), key=lambda link: (place[link[1]], place[link[0]]))


def find_hidden(
    model: GraphModel, rules: Rules, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that share a hidden cause, both ways round, and the arrows that only hint at one."""
    design, fit = model.design, model.fit
    hidden, chances = np.zeros(fit.weights.shape, bool), np.ones(fit.weights.shape)
    errors = model.errors(design.data)
    noises = errors.copy()  # With the part that a hidden cause gave them, once that is found.
    links = _links_in_order(model, rules.allowed.T & ~rules.required)
    level = min(_REJECTED, _FALSE_FINDS / max(len(links), 1))
    count, done = len(links), 0
    while links:  # In turn, since each find changes the noises of the later links.
        done = max(done, count - len(links))
        progress(Step(done / count, "Looking for hidden causes"))
        a, b = links.pop(0)
        shared = np.flatnonzero(hidden[b] & (fit.weights[:, b] != 0)).tolist()
        x, y = noises[a], _noise(design, fit, b, [a, *shared], noises)
        chances[a, b] = one_way(x, y) / (_CANCELLING if _is_cancelled(model, a, b) else 1)
        if chances[a, b] > _HINT:
            continue
        shared_fits, arrow_fits = shared_cause(x, y)
        fits = abs(np.corrcoef(x, y)[0, 1]) > _FAINT and shared_fits > _FITS
        if design.mixed and not (fits and one_way(errors[a], errors[b]) < _HINT):  # A curve accounts for it.
            chances[a, b] = 1
        backwards = max(one_way(y, x), one_way(*_apart(design, fit, (b, a), shared)))
        # Where curves, levels or logs are needed, other misfits abound, so the cumulants themselves must show
        # it.
        if design.mixed:
            fits &= (
                shared_fits > _PLAINLY_FITS
                and arrow_fits < level
                and all(fit.equation(each).outputs[0] == each for each in (a, b))
            )
        if fits and max(chances[a, b], backwards) < level:
            hidden[a, b] = hidden[b, a] = True
            noises[b] = y
            # A third column that shares the cause shows more clearly now.
            links[:0] = [(each, b) for each in np.flatnonzero((chances[:, b] < 1) & ~hidden[b]).tolist()]
    return hidden, chances < (_HINT if hidden.any() else _LONE_HINT)


def _is_cancelled(model: GraphModel, a: int, b: int) -> bool:
    """Whether a cause of `a` has an arrow to `b` that just undoes what it would do through `a`."""
    both = np.flatnonzero((model.fit.weights[:, [a, b]] != 0).all(axis=1)).tolist()
    return any(not model.is_faint(each, b) and model.chance(each, b, [a]) > _FITS for each in both)


def _noise(design: Design, fit: GraphFit, column: int, sharers: list[int], noises: np.ndarray) -> np.ndarray:
    """What its causes leave of a column, if the `sharers` are none, and only share their noise with it.

    Their noises take part in the regression, or its slopes would be biased (Drton, Eichler and Richardson
    2009).
    """
    features = np.unique(np.concatenate([fit.equation(each).features for each in (column, *sharers)]))
    causes = design.data[features[~np.isin(design.terms[features], sharers)]]
    values = design.data[fit.equation(column).outputs[0]]
    slopes = np.linalg.lstsq(np.vstack([causes, noises[sharers]]).T, values)[0]
    return values - slopes[: len(causes)] @ causes


def without_hidden(model: GraphModel, hidden: np.ndarray) -> GraphFit:
    """The fit without those links, and without the arrows that only made up for them."""
    dropped = {}
    for column in np.flatnonzero((hidden & (model.fit.weights != 0)).any(axis=0)).tolist():
        dropped[column] = gone = np.flatnonzero(hidden[column]).tolist()
        while rest := sorted(set(np.flatnonzero(model.fit.slopes[:, column]).tolist()) - set(gone)):
            faintest = max(rest, key=lambda term: model.chance(term, column, gone))
            if not model.is_faint(faintest, column, gone):
                break
            gone.append(faintest)
    return model.fit.without(model.design, dropped)


def sharing(names: Sequence[str], hidden: np.ndarray) -> tuple[tuple[str, ...], ...]:
    """The fewest hidden causes that would do: for each, the columns that it moves."""
    if not hidden.any():
        return ()
    import networkx as nx

    groups = (sorted(each) for each in nx.find_cliques(nx.from_numpy_array(hidden)) if len(each) > 1)
    return tuple(tuple(names[column] for column in group) for group in sorted(groups))


def contradictions(model: GraphModel, rules: Rules) -> list[Note]:
    """What was stated or assumed, and followed, although the table plainly says otherwise."""
    notes, names = [], model.names
    for a, b in _links_in_order(model, ~rules.allowed.T):
        x, y = _apart(model.design, model.fit, (a, b))
        if one_way(x, y) < _PLAINLY_REJECTED and one_way(y, x) > _PLAINLY_FITS:
            source = "what you stated" if rules.stated[a, b] else "the roles"
            text = (
                f"The table contradicts {source}: it clearly fits {arrow_name(names[b], names[a])}, and not "
                "the reverse, which is drawn. Check which came first."
            )
            notes.append(Note(text, "contradicted", Weight.CAVEAT, [names[a], names[b]]))
    for a, b in np.argwhere(rules.required & (model.fit.weights != 0)).tolist():
        if model.chance(a, b) > _PLAINLY_FITS:
            text = (
                f"You required an arrow from {quoted(names[a])}, but {quoted(names[b])} shows no sign of it."
            )
            notes.append(Note(text, "unsupported", Weight.CONTEXT, [names[a], names[b]]))
    linked = (model.fit.weights != 0) | (model.fit.weights != 0).T
    for a, b in np.argwhere(np.triu(rules.stated & rules.stated.T & ~linked)).tolist():
        x, y = _apart(model.design, model.fit, (a, b))
        if len(x) * np.corrcoef(x, y)[0, 1] ** 2 > max(_PLAINLY_LINKED, _FAINT * len(x)):
            text = (
                f"The table contradicts what you stated: {quoted(names[a])} and {quoted(names[b])} "
                "clearly go "
                "together, and no arrow that is allowed explains it."
            )
            notes.append(Note(text, "contradicted", Weight.CAVEAT, [names[a], names[b]]))
    return notes
