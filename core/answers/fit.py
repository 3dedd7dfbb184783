"""What curve fits?"""

from ..figures import fit as charts
from ..narration.fit import NOT_A_CAUSE, bands_sentence, fit_story, method_summary
from ..project import Project
from ..regression.fit import fit_curve
from ..regression.proposal import propose_fit
from ..regression.result import CurveFit
from ..regression.tables import odd_rows, weight_table
from ..settings import arguments, given
from ..words import quoted
from .answer import Answer, Call, Chart, Details, Run
from .table import FRAME, ready_table

MOST_CURVES = 6


def fit_answer(project: Project, run: Run) -> Answer[CurveFit]:
    table = ready_table(project, run)
    settings = project.choices.fit or run("Looking at the columns", propose_fit, table.frame)
    fit = run("Fitting the curve", fit_curve, table.frame, **arguments(settings))
    story = run("Checking the fit", fit_story, fit)
    curves = run("Drawing the curve", charts.effect_figures, fit, table.frame, most=MOST_CURVES)
    caption = f"{bands_sentence(fit)} {NOT_A_CAUSE}"
    first, *others = (
        Chart(f"{quoted(settings.target)} against {quoted(name)}", curve, "" if position else caption)
        for position, (name, curve) in enumerate(curves.items())
    )

    def details() -> Details:
        evidence = []
        if story.grade != "good":
            residuals = run("Drawing the residuals", charts.residual_figure, fit, table.frame)
            evidence.append(Chart("What the curve misses", residuals))
        odd = run("Finding odd rows", odd_rows, fit, table.frame)
        return Details([*others, *evidence], {"Weights": weight_table(fit), "Odd rows": odd})

    return Answer(
        question="What curve fits?",
        headline=story.answer,
        chart=first,
        grade=story.grade,
        reason=story.reason,
        notes=(*story.notes, *table.notes_on(settings.columns_used), method_summary(fit), *fit.notes),
        checks=story.checks,
        result=fit,
        settings={"fit": settings},
        calls=(*table.calls, Call("fit", "fit_curve", [FRAME], given(settings))),
        printed=("fit.weights", "fit.noise_variance"),
        elaborate=details,
    )
