"""The kernels against plain, slow versions of the papers' equations."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LassoLarsIC

from core.methods.lingam import textbook
from core.methods.lingam.direct import direct_order
from core.methods.lingam.entropy import entropy
from core.methods.lingam.ica import _exact_order, _order_by_zeroing, fast_ica
from core.methods.lingam.pruning import SPARSITY, adaptive_lasso, grow_shrink, precedes
from core.methods.meek import colliders, propagate
from core.methods.order_search.design import Design, Rules, correlate, standardise
from core.methods.order_search.linear import search_order
from core.methods.pc import pc
from core.questions.causes.fitting import weigh
from core.questions.causes.simulation import NOISES, random_problem
from core.runtime.progress import silent
from core.stats.independence import independence_test

seeds = st.integers(0, 10**6)


def arrays(count, rows, seed):
    data = np.array(random_problem(count, rows, seed=seed)[0].to_numpy().T, order="C")
    standardise(data)
    return data, correlate(data)


def residual(y, *regressors):
    design = np.array(regressors).reshape(-1, len(y)).T
    return y - design @ np.linalg.lstsq(design, y)[0]


@pytest.mark.parametrize("rows", [9, 1024, 500_001])
@pytest.mark.parametrize("count", [1, 2, 4])
def test_entropy_follows_its_formula_with_outliers_and_long_sums(rows, count):
    rng = np.random.default_rng(0)
    data, weights = rng.standard_t(2.5, (count, rows)), rng.normal(size=count)
    standardise(data)
    weights /= (weights @ data).std()
    assert entropy(data, np.arange(count), weights, count) == pytest.approx(
        textbook.entropy(weights @ data), abs=2e-5
    )


@given(seeds, st.integers(2, 6))
def test_the_lazy_search_finds_the_order_of_the_plain_one(seed, count):
    data, correlation = arrays(count, 300, seed)
    order, rounds = textbook.direct_lingam(data)
    free = Rules.none(count).before
    assert direct_order(data, correlation, free)[0].tolist() == order
    _, scores = direct_order(data, correlation, free, complete=True)
    for found, expected in zip(scores, rounds, strict=True):
        assert found[list(expected)] == pytest.approx(list(expected.values()), rel=1e-2, abs=2e-8)


def test_nearly_collinear_columns_keep_what_tells_them_apart():
    noise = np.random.default_rng(1).exponential(size=(3, 5000))
    data = np.array([noise[0] + 1e-4 * noise[1], noise[0], noise[1] + noise[2]])
    standardise(data)
    order, scores = direct_order(data, correlate(data), Rules.none(3).before, complete=True)
    assert order[2] == 2
    assert scores[1, 2] == pytest.approx(textbook.direct_lingam(data)[1][1][2], rel=0.01)


@given(seeds)
def test_adaptive_lasso_selects_what_scikit_learn_does(seed):
    data, correlation = arrays(9, 120, seed)
    design, target = data[:8].T, data[8]
    ordinary = np.linalg.lstsq(design, target)[0]
    kept = np.abs(LassoLarsIC("bic").fit(design * np.abs(ordinary), target).coef_) > 1e-12
    weights = adaptive_lasso(correlation, 120, 8, np.arange(9) < 8, np.zeros(9, bool))[:8]
    assert (weights != 0).tolist() == kept.tolist()
    assert weights[kept] == pytest.approx(np.linalg.lstsq(design[:, kept], target)[0])


@given(seeds)
def test_grow_shrink_keeps_only_parents_that_pay_or_are_required(seed):
    data, correlation = arrays(8, 200, seed)
    weights = grow_shrink(correlation, 200, 7, np.arange(8) < 7, np.arange(8) == 0)
    parents = np.flatnonzero(weights)
    left = residual(data[7], *data[parents])
    assert 0 in parents
    assert data[7] - weights @ data == pytest.approx(left)
    for parent in parents[1:]:
        without = residual(data[7], *data[parents[parents != parent]])
        assert 200 * np.log(without.std() / left.std()) > SPARSITY * np.log(200) / 2


@pytest.mark.parametrize("seed", range(3))
def test_each_move_gains_what_it_claims_and_none_is_left(seed):
    data, correlation = arrays(6, 150, seed)
    rules = Rules.none(6)

    def cost(order):
        weights = weigh("auto", Design(data, correlation, 150, 6, 0, np.arange(6)), order, rules)
        fits = sum(np.log(error.std()) + textbook.entropy(error) for error in data - weights.T @ data)
        return 150 * fits + SPARSITY * (weights != 0).sum() * np.log(150) / 2

    def moved(order, variable, position):
        return np.insert(order[order != variable], position, variable)

    order = np.arange(6)
    best, moves = search_order(data, correlation, order, rules)
    assert moves
    for move in moves:
        after = moved(order, move.variable, move.position)
        assert cost(order) - cost(after) == pytest.approx(move.gain, abs=0.01)
        order = after
    assert order.tolist() == best.tolist()
    assert min(cost(moved(best, v, to)) for v in range(6) for to in range(6)) > cost(best) - 0.01


def test_fast_ica_recovers_the_sources():
    rng = np.random.default_rng(0)
    sources = np.array([NOISES[kind](rng, 5000) for kind in ("uniform", "laplace", "exponential")])
    data = rng.normal(size=(3, 3)) @ sources
    standardise(data)
    unmixing, converged = fast_ica(data, correlate(data))
    assert converged
    assert np.abs(np.corrcoef(unmixing @ data, sources)[:3, 3:]).max(axis=0).min() > 0.99


@given(seeds)
def test_ica_orders_are_the_best_of_all_permutations_or_exact_when_one_fits(seed):
    rng = np.random.default_rng(seed)
    squares, free = rng.random((5, 5)) * (1 - np.eye(5)), Rules.none(5).before

    def backward(matrix, order):
        return np.tril(matrix[np.ix_(order, order)]).sum()

    least = min(backward(squares, order) for order in permutations(range(5)))
    assert backward(squares, _exact_order(squares, free)) == pytest.approx(least)
    shuffle = rng.permutation(5)
    acyclic = np.triu(squares)[np.ix_(shuffle, shuffle)]
    assert backward(acyclic, _order_by_zeroing(acyclic, free)) == 0


@pytest.mark.parametrize("kind", ["gaussian", "uniform", "exponential"])
def test_the_independence_test_holds_its_level_on_residuals_and_sees_the_wrong_direction(kind):
    rng, right, wrong = np.random.default_rng(0), [], []
    for _ in range(200):
        x, noise = (NOISES[kind](rng, 400) for _ in range(2))
        x, y = x - x.mean(), x + noise - (x + noise).mean()
        right.append(independence_test(x, residual(y, x), fitted=True).p_value < 0.05)
        wrong.append(independence_test(y, residual(x, y), fitted=True).p_value < 0.05)
    assert 0.01 <= np.mean(right) <= 0.1
    assert np.mean(wrong) <= 0.1 if kind == "gaussian" else np.mean(wrong) > 0.9


@pytest.mark.parametrize("seed", range(6))
def test_pc_finds_what_causal_learn_does(seed):
    from causallearn.search.ConstraintBased.PC import pc as their_pc

    data, correlation = arrays(7, 400, seed)
    ends = their_pc(data.T, 0.01, show_progress=False).G.graph
    links, arrows = pc(correlation, 400, np.zeros((7, 7), bool), silent)
    assert (links == (ends != 0)).all()
    assert (propagate(arrows, links) == (ends == -1) & (ends.T == 1)).all()


@given(seeds)
def test_meeks_rules_direct_just_what_all_graphs_of_the_class_agree_on(seed):
    rng = np.random.default_rng(seed)
    truth = np.triu(rng.random((5, 5)) < 0.7, 1)
    links = truth | truth.T
    known = truth & (rng.random((5, 5)) < 0.3)
    graphs = [links & precedes(np.array(order)) for order in permutations(range(5))]
    alike = [each for each in graphs if (colliders(each, links) == colliders(truth, links)).all()]
    agreed = np.all([each for each in alike if each[known].all()], axis=0)
    assert (propagate(colliders(truth, links) | known, links) == agreed).all()


def test_meeks_fourth_rule():
    a, b, c, d = range(4)
    links = ~np.eye(4, dtype=bool)
    links[b, c] = links[c, b] = False
    known = np.zeros((4, 4), bool)
    known[c, d] = known[d, b] = True
    assert np.argwhere(propagate(known, links) & ~known).tolist() == [[a, b]]
