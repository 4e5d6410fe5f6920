"""The main question: does gaze differ, in what way, and on which images?"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from analysis._base.progress import Reporter
from analysis._base.workers import for_images
from analysis.inference.pvalues import largest
from analysis.inference.schemes import PermutationScheme
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles
from analysis.inference.whom import Statistic, Whom, most_general
from analysis.methods.compare.accuracy import Accuracy, votes_of
from analysis.methods.compare.holdout import split_trials
from analysis.methods.compare.kernel import cross_validate, densities
from analysis.methods.compare.parts import PLACE, SCALARS, TIMING, Parts, pieces_of
from analysis.methods.compare.published import BootstrapSettings, Validation
from analysis.methods.compare.result import DecodingResult, ImageResult, PartTest, with_accuracies
from analysis.methods.features.maps import each_image
from analysis.methods.network.settings import PRESETS
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import ALL_PICTURES, Design
from analysis.question.images import ImageData, tested_images
from analysis.question.selection import Selection
from analysis.study.model import Study


def compare(
    study: Study,
    comparison: Comparison,
    *,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> DecodingResult:
    """Test whether gaze differs between the levels, in what way, and on which images.

    This is the main test. It covers place, spread, typicality, timing and order in one p-value. A verdict that is too
    close to call gets up to ten times as many shuffles. A saved study keeps the result, and gives it back for as long
    as the data and the settings stay the same.

    Parameters
    ----------
    {CompareRequest}

    Returns
    -------
    DecodingResult
        The overall answer, its five parts, and the test of place on each image.

    Examples
    --------
    >>> result = compare(study, comparison)
    >>> print(result.headline.verdict)
    Differs
    >>> [part.name for part in result.parts]
    ['place', 'spread', 'typicality', 'timing', 'order']
    """
    return CompareRequest(comparison=comparison, shuffles=shuffles, seed=seed).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class CompareRequest(TestRequest[DecodingResult]):
    """The settings of one run of `compare`.

    Parameters
    ----------
    {CompareRequest}

    Examples
    --------
    >>> print(CompareRequest(comparison=comparison).run(study).headline.verdict)
    Differs
    """

    name = "decoding"
    title = "Overall answer"
    result_type = DecodingResult

    def tested(self, run: Run) -> DecodingResult:
        design = run.design
        if run.shuffles.count > self.shuffles:  # The pairs take most of the time.
            run.follow_ups = []
        (parts, *others), by_image = _shuffled(run)
        found = most_general(parts)
        names = [name for name in found.nulls if name != TIMING or design.selection.study.has("duration")]
        tests = run.family("parts", {name: _part(parts, name) for name in names})
        pooled = {whom: each.pooled for whom, each in parts.items()}
        images = run.family("images", {ALL_PICTURES: pooled} if design.has_one_map else by_image)
        return run.result(
            DecodingResult,
            run.test(overall(parts)),
            parts=tuple(
                PartTest(
                    name=name,
                    sign=found.signs.get(name, 0),
                    epsilon_squared=found.explained[name].epsilon_squared if name != PLACE else None,
                    ci=found.explained[name].interval if name in SCALARS else None,
                    **test.values,
                )
                for name, test in tests.items()
            ),
            pooled=run.test(pooled),
            stimuli=tuple(
                ImageResult(stimulus=name, design=design.summary(name), **test.values)
                for name, test in images.items()
            ),
            follow_ups=run.followed_up([overall(each) for each in others]),
        )

    def described(self, result: DecodingResult, selection: Selection, report: Reporter) -> DecodingResult:
        return decoded(result, self.design(selection), report)


def _part(parts: Mapping[Whom, Parts], name: str) -> Statistic:
    return {whom: each.nulls[name] for whom, each in parts.items()}


def overall(parts: Mapping[Whom, Parts]) -> Statistic:
    return {whom: largest(list(each.nulls.values())) for whom, each in parts.items()}


def _shuffled(run: Run) -> tuple[list[dict[Whom, Parts]], dict[str, Statistic]]:
    """The parts of the run's design and of each follow-up, and the statistic of place on each image."""
    questions: list[tuple[PermutationScheme, bool]] = []
    gatherers: list[Parts] = []
    parts = []
    for design in (run.design, *run.follow_ups):
        own = {whom: (scheme, design.has_one_map) for whom, scheme in run.schemes(design).items()}
        parts.append({whom: Parts(*question) for whom, question in own.items()})
        questions += own.values()
        gatherers += parts[-1].values()
    by_image: dict[str, Statistic] = {}
    all_pieces = each_image(partial(pieces_of, questions), run.design, run.report)
    for pieces, name in zip(all_pieces, run.design.rows, strict=True):
        for gatherer, piece in zip(gatherers, pieces, strict=True):
            if piece:
                gatherer.add(piece)
        by_image[name] = {whom: piece.place for whom, piece in zip(parts[0], pieces, strict=False) if piece}
    for gatherer in gatherers:
        gatherer.finish(run.report)
    return parts, by_image


def decoded(result: DecodingResult, design: Design, report: Reporter) -> DecodingResult:
    """Add the kernel decoder's accuracies to a result, if there are levels to decode and people to hold out."""
    if not design.can_decode:
        return result
    work = partial(_decode, result.shuffles.seed)
    found = for_images(work, tested_images(design), names=design.names, verb="Decoding", report=report)
    return replace(
        result,
        stimuli=with_accuracies(result.stimuli, list(found), result.shuffles.seed, BootstrapSettings()),
    )


def _decode(seed: int, image: ImageData) -> tuple[Accuracy, Validation]:
    """One image's cross-validated accuracy, and its accuracy by Prosser et al.'s split and control.

    The kernel decoder stands in for their network.
    """
    split = split_trials(image, seed, "last repetition")
    chances = split.drawing_weights(held_out=False, trials_equal=False)
    rng = Shuffles(seed=seed).generator("control", image.name)
    control = rng.poisson(
        chances * PRESETS["paper"].training_pictures / image.cells, (image.cells, len(chances))
    )
    real = [chances * (split.level == level) for level in range(image.cells)]
    own, by_chance = densities(image, [*real, *control]).reshape(2, image.cells, -1)
    return cross_validate(image, seed), Validation.of(split, votes_of(own), votes_of(by_chance))
