"""Tests of features that mean the same only on one map: image by image, or pooled where there is one for all."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from analysis._base.arrays import Floats
from analysis._base.progress import Reporter
from analysis._base.workers import for_images
from analysis.inference.effects import Effects
from analysis.inference.scopes import Scope, scopes_of
from analysis.inference.shuffles import Shuffles
from analysis.question.design import Design
from analysis.question.images import ImageData, images_of

Outcome = TypeVar("Outcome")
Features = Callable[[ImageData], Floats]


def each_image(
    work: Callable[[ImageData], Outcome], design: Design, report: Reporter, verb: str = "Shuffling"
) -> Iterator[Outcome]:
    return for_images(work, images_of(design), names=list(design.rows), verb=verb, report=report)


def shuffled_maps(
    design: Design,
    shuffles: Shuffles,
    features_of: Features,
    test: Callable[[Effects, ImageData], Outcome],
    report: Reporter,
) -> Iterator[list[Outcome]]:
    """For each of the design's names, the test's outcome in each scope. Features are (trials, features)."""
    scopes = scopes_of(design, shuffles)
    if not design.has_one_map:
        yield from each_image(partial(_tested, scopes, features_of, test), design, report)
        return
    pools = [scope.pool() for scope in scopes]
    for parts in each_image(partial(_parts, scopes, features_of), design, report):
        for pool, part in zip(pools, parts, strict=True):
            pool.add(part)
    yield [test(pool.effects(), next(images_of(design))) for pool in pools]


def _tested(
    scopes: Sequence[Scope],
    features_of: Features,
    test: Callable[[Effects, ImageData], Outcome],
    image: ImageData,
) -> list[Outcome]:
    features = features_of(image)
    return [test(scope.effects(image.name, image.trial_id, features), image) for scope in scopes]


def _parts(scopes: Sequence[Scope], features_of: Features, image: ImageData) -> list[Any]:
    features = features_of(image)
    return [scope.part(image.name, image.trial_id, features) for scope in scopes]
