"""One area's sweep: the model's findings at every margin, the paper's ANOVA, and each image as drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.inference.anova import FIRST, INTERACTION, AnovaRow
from analysis.inference.effects import all_z_scores
from analysis.inference.pooled import cell_means, over_people, people_means
from analysis.inference.pvalues import Null
from analysis.inference.schemes import PermutationScheme
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test
from analysis.inference.whom import Statistic, Whom
from analysis.methods.roi.measuring import Measured
from analysis.methods.roi.result import AreaSweep, ImageRoi
from analysis.methods.roi.table import Anova, anova_across, has_anova, is_sparse
from analysis.pipeline.finding import Finding


def image_statistics(measured: Measured, schemes: Mapping[Whom, PermutationScheme]) -> dict[str, Statistic]:
    """The statistic of the ROI as it was drawn, on each image that these schemes can test alone."""
    design, statistics = measured.design, {}
    for image, rows in design.rows.items():
        values = measured.pooled_as_drawn(rows)
        is_known = ~np.isnan(values[:, 0])
        trials = image, design.trial_id[rows[is_known]]
        if all(scheme.can_use(*trials) for scheme in schemes.values()):
            effects = {whom: scheme.effects(*trials, values[is_known]) for whom, scheme in schemes.items()}
            statistics[image] = {
                whom: Null(np.abs(all_z_scores(each)[:, 0]), each.joint_rows)
                for whom, each in effects.items()
            }
    return dict(statistics)


def area_sweep(
    name: str,
    measured: Measured,
    test: Test,
    findings: Sequence[Finding],
    image_tests: Mapping[str, Test],
    shuffles: Shuffles,
    wider: Anova | None,
) -> AreaSweep:
    """One area's results. `findings` has one for each margin, and `wider` is shown in place of the area's own ANOVA."""
    design = measured.design
    people, means = people_means(design, measured.values[:, :-1])
    reached = pd.DataFrame(measured.reached[:, :-1]).groupby(design.cell).mean()
    cells = cell_means(design, measured.amounts[:, -1:], measured.totals)[0].dropna()
    on_images = cells.groupby(["image", "cell"], observed=True).mean().to_dict()
    every_cell = range(len(design.term.cells))
    images = [
        ImageRoi(
            stimulus=image, means=tuple(on_images.get((image, cell)) for cell in every_cell), **own.values
        )
        for image, own in image_tests.items()
    ]
    anova, main = _anova(measured, findings, shuffles)
    return AreaSweep(
        name=name,
        participants=tuple(people),
        by_person=means,
        anova_means=over_people(people_means(design, measured.amounts[:, :-1], measured.totals)[1]),
        reached=reached.reindex(every_cell).to_numpy(float),
        findings=tuple(findings),
        main=main,
        anova=wider or anova,
        stimuli=tuple(images),
        cells=cells.rename("value").reset_index().to_dict("list"),
        depths_px=measured.depths_px,
        limit=measured.limit,
        **test.values,
    )


def _anova(measured: Measured, findings: Sequence[Finding], shuffles: Shuffles) -> tuple[Anova, AnovaRow]:
    """The ANOVA, and its row for the compared term.

    Its second factor is the image, or the other factor of an interaction. Where the data allow no such ANOVA, the mixed
    model's test stands in for it.
    """
    term = measured.design.term
    own = INTERACTION if term.other else FIRST
    if has_anova(measured) and (term.other or not is_sparse(measured.design)):
        anova = anova_across(measured, term.other or "stimulus", shuffles)
        if main := next((each for each in anova.effects if each.term == own), None):
            return anova, main

    def of_model(name: str) -> Floats:
        return np.array([getattr(each, name) for each in findings], float)

    df1 = int(np.nan_to_num(of_model("df1")).max())
    main = AnovaRow(own, df1, of_model("df"), of_model("F"), np.nan_to_num(of_model("p_model"), nan=1))
    anova = Anova((term.column, term.other), (main,), "The F test at each margin is the mixed model's.")
    return replace(anova, is_of_model=True), main
