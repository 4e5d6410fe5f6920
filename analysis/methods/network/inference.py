"""From trained networks' scores to a result. Any classifier's scores would do, and torch is not needed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis._base.arrays import StoredArray, group_means, helmert, share
from analysis._base.progress import CurvePoint, silent
from analysis.inference.pvalues import Null, best_of, largest, summed
from analysis.inference.schemes import ParticipantScheme, PermutationScheme, TrialScheme
from analysis.inference.shuffles import Shuffles
from analysis.inference.whom import Whom, combined
from analysis.methods.compare.accuracy import votes_of
from analysis.methods.compare.holdout import Split, held_out_accuracy
from analysis.methods.compare.published import Validation
from analysis.methods.compare.result import DecodingResult, ImageResult, with_accuracies
from analysis.methods.network.settings import NetworkSettings
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design


@dataclass(frozen=True, eq=False)
class NetworkFit:
    """One image's network and its shuffled-label control. Scores are (levels, fixations) probabilities."""

    stimulus: str
    comparison: Comparison
    settings: NetworkSettings
    seed: int
    device: str
    scores: StoredArray
    control_scores: StoredArray
    learning_curve: tuple[CurvePoint, ...] = ()
    control_curve: tuple[CurvePoint, ...] = ()
    notes: tuple[str, ...] = ()  # on the device that trained it


def infer(design: Design, fitted: Sequence[tuple[Split, NetworkFit]], shuffles: Shuffles) -> DecodingResult:
    """Shuffle the held-out labels against the fixed networks, correcting over the images given."""
    splits, settings = [split for split, _ in fitted], fitted[0][1].settings
    run = Run(design, shuffles, silent)
    schemes = _schemes(run, splits)
    statistics = {
        fit.stimulus: {whom: _null(scheme, split, fit) for whom, scheme in schemes.items()}
        for split, fit in fitted
    }
    # Where one person trains one network and tests another, the images' statistics agree more than shuffles show.
    pooled = combined(largest if _share_people(splits) else summed, statistics.values())
    on_any = combined(largest, statistics.values())
    tests = run.family("images", statistics)
    images = [
        ImageResult(
            stimulus=fit.stimulus,
            design=design.summary(fit.stimulus),
            votes=votes_of(fit.scores).T,
            learning_curve=fit.learning_curve,
            control_curve=fit.control_curve,
            **tests[fit.stimulus].values,
        )
        for _, fit in fitted
    ]
    found = [
        (
            held_out_accuracy(split, votes_of(fit.scores), shuffles.seed),
            Validation.of(split, votes_of(fit.scores), votes_of(fit.control_scores)),
        )
        for split, fit in fitted
    ]
    return run.result(
        DecodingResult,
        run.test({whom: best_of(pooled[whom], on_any[whom]) for whom in pooled}),
        dict.fromkeys(note for _, fit in fitted for note in fit.notes),
        network=settings,
        stimuli=with_accuracies(images, found, shuffles.seed, settings.bootstrap),
        pooled=run.test(pooled),
    )


def _schemes(run: Run, splits: Sequence[Split]) -> dict[Whom, PermutationScheme]:
    """The ways to shuffle the held-out trials.

    A network that trained on the same people's other trials may have learnt their quirks. Its test then speaks of these
    participants only.
    """
    trial_id = np.concatenate([each.image.trial_id[each.is_held_out] for each in splits])
    held_out = replace(run.design.only(np.isin(run.design.trial_id, trial_id)), takes_all=True)
    if all(each.by_participant for each in splits) and held_out.people > 1:
        return run.shuffling(run.schemes(held_out))
    is_within = all(held_out.by_people.of(rows).varies_in_unit.all() for rows in held_out.rows.values())
    kind = TrialScheme if is_within and run.design.block is None else ParticipantScheme
    return run.shuffling(
        {Whom.PARTICIPANTS: kind(held_out.by_people, run.shuffles, held_out.rows, held_out.trial_id)}
    )


def _share_people(splits: Sequence[Split]) -> bool:
    tested: set[str] = set()
    trained: set[str] = set()
    for split in splits:
        if split.by_participant:
            tested.update(split.image.only(split.is_held_out).participants)
            trained.update(split.image.only(~split.is_held_out).participants)
    return bool(tested & trained)


def _null(scheme: PermutationScheme, split: Split, fit: NetworkFit) -> Null:
    """How much more probable the network finds each level in that level's own held-out trials."""
    image = split.image
    effects = scheme.effects(
        image.name, image.trial_id, group_means(fit.scores.T, image.trial) @ helmert(image.cells)
    )
    everything = slice(None)
    towards_own = np.trace(effects.estimates(everything), axis1=1, axis2=2)
    return Null(share(towards_own, np.sqrt(effects.noise(everything).sum(axis=1))), effects.joint_rows)
