"""Tests of features that mean the same only on one map: image by image, or pooled where there is one for all."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from analysis._base.arrays import Floats
from analysis._base.progress import Reporter
from analysis._base.workers import for_images
from analysis.inference.effects import Effects
from analysis.inference.scopes import Scope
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
    """For each of the design's names, the test's outcome under each scope. Features are (trials, features)."""
    design, scopes = run.design, run.scopes()
    if not design.has_one_map:
        yield from each_image(partial(_tested, scopes, features_of, test), design, run.report)
        return
    pools = {whom: scope.pool() for whom, scope in scopes.items()}
    for parts in each_image(partial(_parts, scopes, features_of), design, run.report):
        for whom, part in parts.items():
            pools[whom].add(part)
    yield {whom: test(pool.effects(), next(images_of(design))) for whom, pool in pools.items()}


def _tested(
    scopes: Mapping[Whom, Scope],
    features_of: Features,
    test: Callable[[Effects, ImageData], Returned],
    image: ImageData,
) -> dict[Whom, Returned]:
    trials = image.name, image.trial_id, features_of(image)
    return {whom: test(scope.effects(*trials), image) for whom, scope in scopes.items()}


def _parts(scopes: Mapping[Whom, Scope], features_of: Features, image: ImageData) -> dict[Whom, Any]:
    trials = image.name, image.trial_id, features_of(image)
    return {whom: scope.part(*trials) for whom, scope in scopes.items()}
