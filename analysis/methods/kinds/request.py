"""Each kind's share of the fixations: tested between levels, or described as it is."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter
from analysis.content.kind_finding import find_kinds, with_new_pictures_mapped
from analysis.content.kind_shares import kind_map, kinds_content, unmapped
from analysis.inference.pooled import people_means
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.inference.verdicts import FEWEST_PEOPLE, any_of
from analysis.methods.describing.estimates import MeanModels
from analysis.methods.kinds.examples import examples_of
from analysis.methods.kinds.guards import Guard, guards_of
from analysis.methods.kinds.measures import measure_name, trial_shares
from analysis.methods.kinds.result import Content, KindFinding, MeanContent
from analysis.methods.measures.result import Key, MeasureFinding
from analysis.methods.measures.scan import Scan
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.numbers import Numbers
from analysis.pipeline.request import Answer, NoShuffles, Request
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design, NotTested, design_of, with_every_picture
from analysis.question.selection import Selection, select
from analysis.study.choices import with_own_choices
from analysis.study.model import Study
from analysis.study.saved_kinds import kinds_of

_NO_PICTURE = "It has no picture."
_NOT_MAPPED = "It has a picture that is newer than the kinds, and the model has not read it yet."


def content_shares(
    study: Study,
    comparison: Comparison,
    *,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Content | MeanContent:
    """Give each kind of thing's share of the fixations, and test whether it differs between the levels.

    A study without kinds first gets them from `find_kinds`, which may download a pretrained network.

    Parameters
    ----------
    {ContentRequest}
    comparison
        The question, and the fixations that count. With `Comparison()`, the shares are only described.

    Returns
    -------
    Content or MeanContent
        The first with a term, and the second without one. Its `study` has the kinds.

    Examples
    --------
    >>> print(content_shares(find_kinds(pictured, 3), comparison).answer)
    The share of fixations on kind ... differs between sound and without_sound...
    """
    kind = ContentRequest if comparison.has_term else MeanContentRequest
    request = kind(comparison=comparison, shuffles=shuffles, seed=seed)
    select(study, request.comparison)  # A slip is refused now, and not after minutes of reading pictures.
    return request.run(with_all_kinds(study, report=report), report)


def with_all_kinds(
    study: Study, model_folder: str | Path | None = None, report: Reporter | None = None
) -> Study:
    """Finds the kinds if the study has none, and carries them to any new pictures if the model can run."""
    if study.kinds is None:
        study = with_own_choices(study)  # An earlier call may have saved some.
    if study.kinds is None:
        return find_kinds(study, model_folder=model_folder, report=report)
    if not unmapped(study):
        return study
    try:
        return with_new_pictures_mapped(study, model_folder, report)
    except GazediffError as error:  # Saved kinds open anywhere, and the result names what it leaves out.
        logging.getLogger("gazediff").warning("The kinds could not be carried to the new pictures. %s", error)
        return study


@dataclass(frozen=True, kw_only=True, repr=False)
class OnKinds(Request[Answer]):
    """It reads the saved kinds, and never runs the model."""

    title = "Content"

    def suits(self, study: Study) -> bool:
        return study.kinds is not None

    def completed(self, study: Study) -> Self:
        kinds_of(study)
        return self

    def data_of(self, study: Study) -> object:
        return super().data_of(study), kinds_content(study)


def _on_mapped_pictures(design: Design) -> Design:
    study, stimulus = design.selection.study, design.trials["stimulus"]
    lacking = [study.stimuli[name] for name in stimulus.unique()]
    lacking = [each for each in lacking if kind_map(study, each) is None]
    if len(lacking) == stimulus.nunique():
        raise GazediffError("None of these images has a picture that the kinds were mapped on.")
    left_out = tuple(NotTested(each.name, _NOT_MAPPED if each.picture else _NO_PICTURE) for each in lacking)
    trials = design.trials[~stimulus.isin([each.name for each in lacking])]
    return Design(design.selection, design.term, trials, left_out=left_out, takes_all=design.takes_all)


@dataclass(frozen=True, kw_only=True, repr=False)
class ContentRequest(OnKinds[Content], TestRequest[Content]):
    """The settings of one run of `content_shares` with a term. The study must have its kinds already.

    Parameters
    ----------
    {ContentRequest}

    Examples
    --------
    >>> ContentRequest(comparison=comparison, shuffles=199).run(find_kinds(pictured, 3)).headline.passes
    True
    """

    name = "content"
    result_type = Content
    matches = "nothing"  # As for the measures.

    def design(self, selection: Selection) -> Design:
        return with_every_picture(_on_mapped_pictures(design_of(selection, False)))

    def tested(self, run: Run) -> Content:
        design = run.design
        scan = Scan.of_design(design)
        shares = trial_shares(scan)
        numbers = Numbers(run, shares, shuffles_trials=design.people < FEWEST_PEOPLE)
        findings = list(numbers.findings("kinds").values())
        follow_ups, behind_them = numbers.followed_up()
        examples = examples_of(scan, self.draws.generator("crops"))
        guards: list[tuple[Guard, ...]] = [()] * len(findings)
        if run.in_full and any(each.passes for each in findings):
            guards = guards_of(run, scan, shares, findings)
        people, means = people_means(design, shares)
        return run.result(
            Content,
            any_of(findings),
            findings=tuple(
                KindFinding(key=Key(measure_name(own.number)), examples=own, guards=held, **vars(each))
                for each, own, held in zip(findings, examples, guards, strict=True)
            ),
            follow_ups=follow_ups,
            follow_up_findings=tuple(
                MeasureFinding(key=Key(measure_name(column + 1)), **vars(each))
                for column, each in behind_them
            ),
            preferences=(),
            participants=tuple(people),
            values=means,
            waits=(),
        )

    def described(self, result: Content, selection: Selection, report: Reporter) -> Content:
        """Marks the kinds that the check of confounds has put in doubt."""
        held = result.held_claims
        # A confound that could not be held equal may be the cause of every difference.
        is_open = any(each.is_inseparable or held is None for each in result.confounds)
        survives = [each.passes for each in held.values()] if held else [True] * len(result.findings)
        findings = tuple(
            replace(finding, is_confounded=finding.passes and (is_open or not survived))
            for finding, survived in zip(result.findings, survives, strict=True)
        )
        return replace(result, findings=findings)


@dataclass(frozen=True, kw_only=True, repr=False)
class MeanContentRequest(OnKinds[MeanContent]):
    """The settings of one run of `content_shares` without a term. The study must have its kinds already.

    Parameters
    ----------
    {MeanContentRequest}

    Examples
    --------
    >>> MeanContentRequest(comparison=Comparison()).run(find_kinds(pictured, 3)).table["kind"].tolist()
    [1, 2, 3]
    """

    shuffles: NoShuffles = DEFAULT_SHUFFLES

    name = "mean_content"
    result_type = MeanContent
    takes_term = "never"

    def compute(self, study: Study, report: Reporter) -> MeanContent:
        selection = select(study, self.comparison)
        design = _on_mapped_pictures(design_of(selection, False))
        scan, models = Scan.of_design(design), MeanModels(design)
        estimates = []
        for done, shares in enumerate(by_kind := trial_shares(scan).T):
            report(Progress("Fitting the models", done, len(by_kind)))
            estimates.append(models.estimate(shares))
        return MeanContent(
            fixations=selection.counts().of_which_tested(int(np.count_nonzero(scan.on_picture))),
            not_tested=design.left_out,
            notes=selection.notes,
            examples=examples_of(scan, self.draws.generator("crops")),
            estimates=tuple(estimates),
            steps=tuple(models.steps),
        )
