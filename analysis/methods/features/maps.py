"""Tests of features that mean the same only on one map: image by image, or pooled where there is one for all."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from analysis._base.arrays import Floats
from analysis._base.progress import Reporter
from analysis._base.workers import for_images
from analysis.inference.effects import Effects
from analysis.inference.schemes import PermutationScheme
from analysis.inference.whom import Whom
from analysis.pipeline.run import Run
from analysis.question.design import Design
from analysis.question.images import ImageData, images_of

Returned = TypeVar("Returned")
Features = Callable[[ImageData], Floats]


def each_image(
    work: Callable[[ImageData], Returned], design: Design, report: Reporter, verb: str = "Shuffling"
) -> Iterator[Returned]:
    return for_images(work, images_of(design), names=list(design.rows), verb=verb, report=report)


def shuffled_maps(
    run: Run, features_of: Features, test: Callable[[Effects, ImageData], Returned]
) -> Iterator[dict[Whom, Returned]]:
    """Apply `test` to each of the design's images, under each scheme of shuffles.

    Where the images share one map, they are pooled and tested once. `features_of` gives (trials, features).
    """
    design, schemes = run.design, run.schemes()
    if not design.has_one_map:
        yield from each_image(partial(_tested, schemes, features_of, test), design, run.report)
        return
    pools = {whom: scheme.pool() for whom, scheme in schemes.items()}
    for parts in each_image(partial(_parts, schemes, features_of), design, run.report):
        for whom, part in parts.items():
            pools[whom].add(part)
    yield {whom: test(pool.effects(run.report), next(images_of(design))) for whom, pool in pools.items()}


def _tested(
    schemes: Mapping[Whom, PermutationScheme],
    features_of: Features,
    test: Callable[[Effects, ImageData], Returned],
    image: ImageData,
) -> dict[Whom, Returned]:
    trials = image.name, image.trial_id, features_of(image)
    return {whom: test(scheme.effects(*trials), image) for whom, scheme in schemes.items()}


def _parts(
    schemes: Mapping[Whom, PermutationScheme], features_of: Features, image: ImageData
) -> dict[Whom, Any]:
    trials = image.name, image.trial_id, features_of(image)
    return {whom: scheme.part(*trials) for whom, scheme in schemes.items()}
