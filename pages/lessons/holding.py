"""Lesson 7: holding things fixed."""

from core.lessons.holding import OUTPUT, TRAINING, Role, hold, holding_figures
from core.questions.effect.settings import EffectSettings
from pages.widgets import show

from . import common

_ROLES: dict[str, Role] = {"A confounder": "confounder", "A mediator": "mediator", "A collider": "collider"}


def lesson() -> None:
    common.begin("Should you compare like with like?")
    role = common.option(
        "The third column is", "third", _ROLES, "What else the table records about each person."
    )
    tip = "What it adds to output, beside any other path."
    direct = common.slider("Training's own effect", "direct", 0.0, 0.6, 0.2, 0.1, tip)
    result = common.simulate(hold, role, round(direct, 6), common.seed())
    alts = ["The true graph", "Output against training, over everyone", "The same, within each group"]
    common.present(result, holding_figures, alts=alts, rows=[[2, 3, 3]])
    show.caption("The people are simulated. Training and output are scores around an average of 0.")
    common.follow_up(
        [
            "Set training's own effect to 0. In which worlds does one of the slopes still show an effect?",
            "Cover the graph. Can the two charts alone tell a confounder from a mediator?",
            "For a table of your own, ask of each column: could the lever have changed this?",
        ],
        r"""
Let $x$ be training, $y$ output and $z$ the third column. The effect is what setting $x$ does,
$\mathbb E[y \mid \operatorname{do}(x)]$, and a regression gives it only if every other path is closed.

- A **confounder**, $x \leftarrow z \to y$, is a path that is open until $z$ is held fixed.
- A **mediator**, $x \to z \to y$, is part of the effect. Holding $z$ fixed leaves only the direct part.
- A **collider**, $x \to z \leftarrow y$, is a path that is closed until $z$ is held fixed. Among the
  promoted, those with little training must have had high output.

So hold fixed what came before the lever, and nothing that it could have changed. The data cannot say which
is which: the first two graphs imply the same independences.
""",
    )
    common.send(
        "Training and output",
        result.table,
        "what_if",
        "What if",
        effect=EffectSettings(TRAINING, OUTPUT, design="observed"),
    )
