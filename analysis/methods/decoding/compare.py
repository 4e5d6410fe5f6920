"""The main question: does gaze differ, in what way, and on which images?"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from analysis._base.progress import Reporter
from analysis._base.workers import for_images
from analysis.inference.pvalues import Null, largest
from analysis.inference.scopes import scopes_of
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles
from analysis.inference.verdicts import family_of, one_test
from analysis.method.tested import TestRequest, facts_of, follow_ups_of
from analysis.methods.decoding.accuracy import Accuracy, votes_of
from analysis.methods.decoding.holdout import split_trials
from analysis.methods.decoding.kernel import cross_validate, densities
from analysis.methods.decoding.parts import Parts, pieces_of
from analysis.methods.decoding.published import BootstrapSettings, Validation
from analysis.methods.decoding.result import DecodingResult, ImageResult, Part, with_accuracies
from analysis.methods.features.maps import each_image
from analysis.methods.network.settings import PRESETS
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.images import ImageData, tested_images
from analysis.question.matching import thinned
from analysis.question.selection import Selection, select
from analysis.study.model import Study


def compare(
    study: Study,
    comparison: Comparison,
    *,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> DecodingResult:
    """Whether gaze differs, in what way, and on which images.

    shuffles: how many. A verdict that is too close to call gets up to ten times as many.
    seed: of every random draw.
    report: is called with the progress. By default, long runs show a bar.

    The result is stored in the study's folder, and reused while data and settings stay the same.
    """
    return CompareRequest(comparison=comparison, shuffles=shuffles, seed=seed).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class CompareRequest(TestRequest[DecodingResult]):
    name = "decoding"
    title = "Overall answer"
    result_type = DecodingResult

    def compute(self, study: Study, report: Reporter) -> DecodingResult:
        return decoded(
            super().compute(study, report), work_out_design(select(study, self.comparison)), report
        )

    def test(self, selection: Selection, shuffles: Shuffles, report: Reporter) -> DecodingResult:
        design = thinned(work_out_design(selection))
        # More shuffles for a borderline verdict are not for the pairs, which take most of the time.
        follow_ups = design.follow_ups() if shuffles.count <= self.shuffles else []
        (parts, *others), by_image = _shuffled([design, *follow_ups], shuffles, report)
        generalises = design.generalises
        names = list(parts[0].nulls)
        tests = family_of([[each.nulls[name] for each in parts] for name in names], shuffles, generalises)
        pooled = [each.pooled for each in parts]
        images = family_of([pooled] if design.has_one_map else by_image, shuffles, generalises)
        return DecodingResult(
            **facts_of(design, shuffles),
            headline=one_test(_overall(parts), shuffles, generalises),
            parts=tuple(
                Part(name=name, sign=parts[-1].signs.get(name, 0), **test.values)
                for name, test in zip(names, tests, strict=True)
            ),
            pooled=one_test(pooled, shuffles, generalises),
            stimuli=tuple(
                ImageResult(stimulus=name, design=design.summary(name), **test.values)
                for name, test in zip(design.names, images, strict=True)
            ),
            follow_ups=follow_ups_of(follow_ups, [_overall(each) for each in others], shuffles),
        )


def _overall(parts: list[Parts]) -> list[Null]:
    return [largest(list(each.nulls.values())) for each in parts]


def _shuffled(
    designs: list[Design], shuffles: Shuffles, report: Reporter
) -> tuple[list[list[Parts]], list[list[Null]]]:
    """Each design's parts in each of its scopes, and the first design's nulls of place on each image."""
    questions = [[(scope, design.has_one_map) for scope in scopes_of(design, shuffles)] for design in designs]
    parts = [[Parts(*question) for question in own] for own in questions]
    all_parts = list(chain(*parts))
    by_image = []
    for pieces in each_image(partial(pieces_of, list(chain(*questions))), designs[0], report):
        for gathered, piece in zip(all_parts, pieces, strict=True):
            if piece:
                gathered.add(piece)
        if not designs[0].has_one_map:
            by_image.append([piece.place for piece in pieces[: len(parts[0])] if piece])
    for gathered in all_parts:
        gathered.finish()
    return parts, by_image


def decoded(result: DecodingResult, design: Design, report: Reporter) -> DecodingResult:
    """With the kernel decoder's accuracies, where there are levels to name and people to hold out."""
    if not design.can_decode:
        return result
    work = partial(_decode, result.shuffles.seed)
    found = for_images(work, tested_images(design), names=design.names, verb="Decoding", report=report)
    return replace(
        result,
        stimuli=with_accuracies(result.stimuli, list(found), result.shuffles.seed, BootstrapSettings()),
    )


def _decode(seed: int, image: ImageData) -> tuple[Accuracy, Validation]:
    """Also the paper's split and control, with the kernel decoder in the network's place."""
    split = split_trials(image, seed, "last repetition")
    chances = split.drawing_weights(held_out=False, trials_equal=False)
    rng = Shuffles(seed=seed).generator("control", image.name)
    control = rng.poisson(
        chances * PRESETS["paper"].training_pictures / image.cells, (image.cells, len(chances))
    )
    real = [chances * (split.level == level) for level in range(image.cells)]
    own, by_chance = densities(image, [*real, *control]).reshape(2, image.cells, -1)
    return cross_validate(image, seed), Validation.of(split, votes_of(own), votes_of(by_chance))
