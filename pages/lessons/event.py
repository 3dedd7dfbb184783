"""Lesson 8: the counterfactual of an event."""

from core.lessons.event import START, TREATED, campaign, campaign_figures
from core.questions.impact.settings import ImpactSettings
from pages.widgets import show

from . import common


def lesson() -> None:
    common.begin("What would have happened anyway?")
    lift = common.slider(
        "The campaign's true effect", "lift", 0, 15, 6, 1, "What it adds to the shop's weekly sales."
    )
    tip = "In every shop, from the week that the campaign starts."
    market = common.slider("The whole market moves by", "market", -15, 15, -10, 1, tip)
    spillover = common.slider(
        "Spillover", "spillover", 0.0, 1.0, 0.0, 0.25, "The share of the effect that the other shops get too."
    )
    result = common.simulate(campaign, lift, market, spillover, common.seed())
    alts = ["Weekly sales of every shop", "The shop's sales, with and without the campaign"]
    common.present(result, campaign_figures, alts=alts)
    show.caption("The shops are simulated. The campaign starts at the dashed line, in one shop.")
    common.follow_up(
        [
            "Set the true effect to 0, and let the market rise. Which comparison is fooled?",
            "Stop the market from moving. Now the two agree: could you have known that beforehand?",
            "Add spillover. Does anything in the charts give it away?",
        ],
        r"""
The effect in week $t$ is $y_t - y_t^{(0)}$, where $y_t^{(0)}$, the **counterfactual**, is what the shop would
have sold without the campaign. It is never seen. After against before takes it to be the shop's own past, so
whatever else changed that week is counted too.

A synthetic control takes it from the other shops $j$, with weights chosen to match the weeks before:

$$
\hat y_t^{(0)} = c + \sum_j w_j\, y_{jt}, \qquad w_j \ge 0, \quad \sum_j w_j = 1 .
$$

What moves all shops then cancels. The interval comes from **placebos**: the same sum, for shops and weeks
that had no campaign. It all assumes that the campaign did not touch the other shops, which no data can show.
""",
    )
    event = ImpactSettings(f"{result.sales.index[START]:%Y-%m-%d}", (TREATED,))
    common.send(
        "A campaign",
        result.sales.reset_index(),
        "changed",
        "What changed",
        view="An event's impact",
        impact=event,
    )
