"""Lesson 2: correlation is not causation."""

from core.lessons import causation
from core.questions.fit.settings import FitSettings
from pages.widgets import show

from . import common


def _effect() -> float:
    tip = (
        "What one more unit of chocolate really does to prizes. Wealth makes up the rest of the correlation."
    )
    ends = causation.LEAST_EFFECT, causation.RHO
    return round(common.slider("True effect of chocolate", "effect", *ends, -0.15, 0.01, tip), 6)


def _units() -> None:
    show.caption(
        "The countries are simulated. Chocolate eaten and Nobel prizes won are in standard deviations from "
        "the average."
    )


def _worlds() -> None:
    result = common.simulate(causation.worlds, _effect(), common.seed())
    alts = [f"The {thing} of world {count}" for thing in ("graph", "scatter plot") for count in range(1, 5)]
    common.present(result, causation.worlds_figures, alts=alts, rows=[4, 4])
    _units()
    common.follow_up(
        [
            "Cover the graphs. Can you tell the worlds apart by their scatter plots?",
            "Slide the true effect from 0.79 to below 0. What does wealth do to keep the correlation?",
        ],
        r"""
With wealth $z$, chocolate $x$ and prizes $y$, all of variance 1,

$$
x = a z + e_x, \qquad y = b x + a z + e_y, \qquad \rho = \operatorname{cov}(x, y) = b + a^2 .
$$

The correlation adds the causal path, $b$, to the path through the common cause, $a \cdot a$. Once
$a^2 > 0.79$, the effect $b$ is negative while the correlation stays at 0.79.
""",
    )
    common.send("Chocolate and prizes", result.worlds[-1].table, "causes", "Find causes")


def _doing() -> None:
    effect = _effect()
    amount = common.slider(
        "Set chocolate to", "amount", -3.0, 3.0, 2.0, 0.25, "What is eaten by decree, whatever the wealth."
    )
    individual = common.option(
        "For", "for", {"Every country": False, "One country": True}, "A population, or one individual."
    )
    result = common.simulate(causation.intervene, effect, amount, individual, common.seed())
    alts = ["Seeing against doing", "The graph after the intervention"]
    common.present(result, causation.intervene_figures, alts=alts, rows=[[3, 2]])
    _units()
    common.follow_up(
        [
            "Move the amount. Which line do the blue countries follow?",
            "Find the true effect at which seeing and doing agree. What has happened to wealth?",
            "Follow one country, with a negative effect. Why does its line miss the middle of the cloud?",
        ],
        r"""
Seeing $x = d$ is news about wealth; setting it is not. Setting replaces $x$'s equation by $x = d$, and
keeps the rest:

$$
\mathbb E[y \mid x = d] = (b + a^2)\, d, \qquad \mathbb E[y \mid \operatorname{do}(x = d)] = b\, d .
$$

One country keeps its own wealth and luck, $a z + e_y = y - b x$, so it would have won $y + b\,(d - x)$.
""",
    )


def _experiment() -> None:
    effect = _effect()
    rows = common.slider("Countries", "countries", 20, 1000, 300, 20, "How many take part in each study.")
    result = common.simulate(causation.experiment, effect, rows, common.seed())
    common.present(
        result, causation.experiment_figures, alts=["An observational study", "A randomised experiment"]
    )
    _units()
    common.follow_up(
        [
            "Add countries. Both 95% intervals in the answer shrink. Around what, over many draws of noise?",
            "With 20 countries, draw new noise a few times. Which is worse, noisy or biased?",
        ],
        r"""
The slope of $y$ on $x$ is

$$
\frac{\operatorname{cov}(x, y)}{\operatorname{var} x}
= b + a\, \frac{\operatorname{cov}(x, z)}{\operatorname{var} x} .
$$

A lottery makes $\operatorname{cov}(x, z) = 0$ for every common cause $z$, measured or not, and leaves $b$.
""",
    )
    straight = FitSettings(causation.Y, (causation.X,), size=1)
    common.send("Chocolate lottery", result.randomised, "fit", "Fit a curve", fit=straight)


def _adjusting() -> None:
    common.controls().markdown("Adjust for")
    chosen = [
        name
        for name, role in causation.ROLES.items()
        if common.controls().checkbox(
            f"{name}, a {role}",
            key=name.lower(),
            **common.SHAREABLE,
            help="Add it to the regression, which holds it fixed.",
        )
    ]
    result = common.simulate(causation.adjust, tuple(chosen), common.seed())
    alts = ["The true graph", "The estimate under each adjustment"]
    common.present(result, causation.adjust_figures, alts=alts, rows=[[2, 3]])
    common.follow_up(
        [
            "Adjust for wealth alone, and the estimate meets the truth.",
            "Add mood, then fame instead. One erases the effect, and the other reverses it.",
            "Is it safest to adjust for everything that was measured?",
        ],
        r"""
Holding fixed the parents of $x$ closes every path that enters $x$ from behind, and no causal path:

$$
\mathbb E[y \mid \operatorname{do}(x)] = \mathbb E_{\text{pa}}\, \mathbb E[y \mid x, \text{pa}(x)] .
$$

In a linear model this is $x$'s weight in the regression of $y$ on $x$ and its parents. In this
world chocolate moves mood by 0.8, and mood moves prizes by 0.5, so the effect is 0.4. A mediator lies on the
causal path, so holding it fixed blocks the effect. A collider is caused by both: among equally famous
countries, more chocolate means fewer prizes.
""",
    )
    common.send("Chocolate, mood and fame", result.table, "causes", "Find causes")


def lesson() -> None:
    common.begin("Does chocolate win Nobel prizes?")
    parts = {
        "Same correlation": _worlds,
        "Seeing and doing": _doing,
        "Experiment": _experiment,
        "Adjusting": _adjusting,
    }
    common.parts("causation", parts)
