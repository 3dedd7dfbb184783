import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from .pytorch import CPU, torch

# isort: split
from core.methods.neural.history import History, bridged
from core.methods.neural.lstnet import Lstnet, lag_weights
from core.methods.neural.tcn import Stepper, Tcn
from core.methods.neural.training import Chance, Schedule, Trainer
from core.runtime.progress import silent


def noise(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def scrambled(network):
    """With no weight left at zero, so that every path through it counts."""
    for seed, weights in enumerate(network.parameters()):
        weights.detach().add_(0.1 * noise(*weights.shape, seed=seed))
    return network.eval().requires_grad_(False)


@pytest.mark.parametrize("level", [0.0, -40.0, 1e6])
@pytest.mark.parametrize(("kernel", "depth"), [(2, 2), (3, 4), (7, 3)])
def test_untrained_network_predicts_a_local_mean(kernel, depth, level):
    network = Tcn(3, 8, kernel, depth, Chance(0, CPU)).requires_grad_(False)
    inputs = level + noise(2, 3, 80)
    weights = np.full(kernel, 1 / kernel)
    for layer in range(1, depth):
        taps = np.zeros((kernel - 1) * 2**layer + 1)
        taps[:: 2**layer] = 0.5 / kernel
        taps[0] += 0.5
        weights = np.convolve(weights, taps)
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    means = [np.convolve(row, weights, "valid") for row in inputs[:, 0].numpy()]
    np.testing.assert_allclose(network(inputs), means, rtol=1e-5, atol=1e-5)


@given(st.integers(2, 4), st.integers(2, 4), st.integers(0, 99))
def test_no_output_of_the_tcn_depends_on_a_later_input(kernel, depth, step):
    network = scrambled(Tcn(2, 4, kernel, depth, Chance(0, CPU)))
    inputs = noise(1, 2, 100)
    changed = inputs.clone()
    changed[..., step] += 5
    moved = np.flatnonzero(network(inputs) != network(changed)) + network.field
    assert moved.min() == max(step, network.field)
    assert moved.max() == min(step + network.field, 99)


def test_a_step_is_forecast_from_earlier_steps_only():
    network = scrambled(Stepper(200, (7, 20), Chance(0, CPU), guided=False))
    rows = noise(3, 200)
    for step in (network.context, 98, 150, 198):
        changed = rows.clone()
        changed[:, step:] += 5
        moved = (network.followed(rows) != network.followed(changed)).any(dim=0)
        assert np.flatnonzero(moved)[0] == step + 1


def test_rolling_with_memory_is_the_same_as_starting_afresh_each_step():
    network = scrambled(Stepper(200, (7, 20), Chance(0, CPU), guided=True))
    rows, guide = noise(3, 200), noise(3, network.context + 25, seed=1)
    path, starts = rows[:, 120 - network.context : 120], torch.full((3,), 120 - network.context)
    for _ in range(25):
        path = torch.cat([path, network(path, starts, guide[:, : path.shape[1] + 1])[:, -1:]], dim=1)
    rolled = network.rolled(rows, torch.tensor([120]), 25, guide[None])[0]
    np.testing.assert_allclose(rolled, path[:, -25:], rtol=1e-4, atol=1e-4)


def test_lstnet_reads_nothing_from_its_origin_on():
    network = scrambled(Lstnet(3, 30, 7, 5, Chance(0, CPU)))
    rows, origin = noise(3, 100), torch.tensor([60])
    forecast = network.rolled(rows, origin, 12)
    rows[:, 60:] += 5
    assert torch.equal(network.rolled(rows, origin, 12), forecast)
    rows[0, 59] += 5
    assert (network.rolled(rows, origin, 12) != forecast).all()


def test_the_skip_gru_carries_each_point_of_the_season_to_the_same_point_ahead():
    network = scrambled(Lstnet(1, 65, 12, 24, Chance(0, CPU)))
    network.by_step.weight.zero_()
    network.convolution.weight[..., :-1] = 0
    past = noise(1, 1, 65)
    changed = past.clone()
    changed[..., 65 - 24 + 3] += 5
    changed[..., 0] -= 5  # Outside the convolution's last tap; it keeps the mean as it was.
    assert np.flatnonzero((network(past) - network(changed)).abs() > 1e-5).tolist() == [3, 15]


def test_the_autoregression_continues_waves():
    waves = np.sin(np.arange(206)[:, None] * [0.3, 0.71] + [0, 1])
    history = History.of(waves[:200], 6, (), CPU)
    past = history.values[:, -24:]
    level = past.mean(dim=1, keepdim=True)
    future = level + (past - level) @ lag_weights(history, 200, 24, 6, Chance(0, CPU))
    np.testing.assert_allclose(history.restored(future), waves[200:], atol=0.01)


@given(st.integers(0, 1000), st.sampled_from([(), (4,), (3, 9)]))
def test_gaps_are_bridged_from_the_past_alone(seed, seasons):
    random = np.random.default_rng(seed)
    values = np.where(random.random((40, 3)) < 0.4, np.nan, random.normal(size=(40, 3)))
    values[0] = 1.0
    filled, cut = bridged(values, seasons), random.integers(1, 40)
    assert np.isfinite(filled).all()
    np.testing.assert_array_equal(filled[~np.isnan(values)], values[~np.isnan(values)])
    np.testing.assert_array_equal(filled[:cut], bridged(values[:cut], seasons))


def test_a_gap_takes_last_seasons_value():
    values = np.array([[np.nan, 2, 3, np.nan, np.nan, 6, 7, np.nan]]).T
    assert bridged(values, (3,)).ravel().tolist() == [2, 2, 3, 3, 2, 6, 7, 2]


def test_a_bridged_cell_is_no_target():
    history = History.of(np.array([[1.0, -1.0] * 19 + [np.nan] * 2]).T, 2, (), CPU)
    forecast = torch.tensor([[[1.5, -0.5, 99.0, 99.0]]])
    assert history.error(forecast, torch.tensor([36])) == 0.5


def test_training_stops_early_and_keeps_its_best_round():
    """The loss draws one weight from 0 to 10, while the held-back data want it at 3."""
    network = Chance(0, CPU).layer(torch.nn.Linear, 1, 1, bound=0.0)
    schedule = Schedule(rate=0.02, batches=25, rounds=50, patience=3, warm_up=0)
    trainer = Trainer(network, lambda each, end: (each.bias[0] - 10).abs(), schedule)
    trainer.fit(0, lambda each: (each.bias[0] - 3).abs(), silent, "")
    trained, held = trainer.step.curves.values()
    assert len(held) == np.argmin(held) + 1 + 3 < 50
    assert (np.diff(trained) < 0).all()
    assert abs(trainer.averaged.bias.item() - 3) == pytest.approx(min(held), abs=1e-6)
    assert min(held) < 0.25
