"""What a decoder found. The kernel decoder and AlexNet give the same form."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis._base.errors import GazediffError
from analysis._base.progress import CurvePoint
from analysis._base.words import joined_images
from analysis.inference.verdicts import ByImage, Test
from analysis.methods.compare import wording
from analysis.methods.compare.accuracy import Accuracy
from analysis.methods.compare.classification_image import ClassificationImage, classification_image
from analysis.methods.compare.kernel import held_out_votes
from analysis.methods.compare.parts import PLACE
from analysis.methods.compare.published import BootstrapSettings, Published, Validation, published_bootstrap
from analysis.methods.compare.sizes import follow_up_sizes, image_sizes, size_methods, sizes, spot_table
from analysis.methods.network.settings import NetworkSettings
from analysis.pipeline.run import FollowUp
from analysis.pipeline.tested import Tested
from analysis.question.design import ImageDesign
from analysis.question.images import image_named


@dataclass(frozen=True, kw_only=True, eq=False)
class ImageResult(Test):
    """The test of place on one image, and how well a decoder names the level there.

    Attributes
    ----------
    stimulus
        The image's name.
    verdict
        The answer in words.
    p, p_adjusted
        The p-value for these participants, before and after the correction over images.
    p_population
        The corrected p-value for people in general.
    accuracy, ci
        The decoder's balanced accuracy, with its 95% interval. A slope, an interaction and a factor of the pictures
        have none.

    Examples
    --------
    >>> street = compare(study, comparison)["street"]
    >>> street.stimulus, street.accuracy > 0.5
    ('street', True)
    """

    stimulus: str
    design: ImageDesign
    decoded: Accuracy | None = None
    published: Published | None = None
    votes: StoredArray | None = None  # a network's, (fixations, levels)
    learning_curve: tuple[CurvePoint, ...] = ()
    control_curve: tuple[CurvePoint, ...] = ()

    @property
    def accuracy(self) -> float | None:
        return self.decoded.value if self.decoded else None

    @property
    def ci(self) -> tuple[float, float] | None:
        return self.decoded.interval if self.decoded else None

    @property
    def rank(self) -> tuple[float, ...]:
        """Ties in p are broken by accuracy, since in a large study many images have the least possible p."""
        return *super().rank, -(self.accuracy or 0)


@dataclass(frozen=True, kw_only=True, eq=False)
class PartTest(Test):
    """The test of one way in which gaze can differ, such as spread. Its p is corrected over all such tests."""

    name: str
    sign: int = 0  # of the effect, where it is one number
    epsilon_squared: float | None = None  # place has its size in points of the looks instead
    ci: tuple[float, float] | None = None  # of that, where it is of one number a trial

    @property
    def size_row(self) -> dict[str, Any]:
        low, high = self.ci or (None, None)
        return {"part": self.name, "epsilon_squared": self.epsilon_squared, "ci_low": low, "ci_high": high}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DecodingResult(Tested[Any], ByImage[ImageResult]):
    """What `compare` and `alexnet` return. It has all that a `Result` has, and `result["name"]` gives one image.

    Attributes
    ----------
    headline
        The overall test, with its `verdict`, `p` and `p_population`.
    parts
        The tests of place, spread, typicality, timing and order. A network has none.
    pooled
        The test of place, summed over the images.
    stimuli
        An `ImageResult` for each image that was tested.
    sizes
        Sentences on which way gaze differs, by how much and where.
    confusion
        A table of the true levels by the decoded ones.
    network
        The network's settings, or None for `compare`.

    Examples
    --------
    >>> result = compare(study, comparison)
    >>> list(result)
    ['beach', 'field', 'park', 'street']
    >>> result.pooled.p_population < 0.05
    True
    """

    stimuli: tuple[ImageResult, ...]
    pooled: Test
    parts: tuple[PartTest, ...] = ()
    network: NetworkSettings | None = None  # None for the kernel decoder

    @property
    def has_accuracy(self) -> bool:
        return self.stimuli[0].decoded is not None

    @property
    def confusion(self) -> pd.DataFrame:
        """True levels by decoded ones, averaged over the images."""
        matrix = np.mean([self._decoded(each).confusion for each in self.stimuli], axis=0)
        return pd.DataFrame(matrix, list(self.term.levels), list(self.term.levels))

    def _decoded(self, image: ImageResult) -> Accuracy:
        if image.decoded is None:
            raise GazediffError(
                f"{wording.why_no_decoder(self.term, self.kind)} Heatmaps show where the effect lies."
            )
        return image.decoded

    def classification_image(self, stimulus: str, with_stable: bool = True) -> ClassificationImage:
        found, image = self[stimulus], image_named(self.design(), stimulus)
        self._decoded(found)
        votes = held_out_votes(image) if found.votes is None else found.votes
        return classification_image(image, votes, found.differs and with_stable, self.shuffles.seed)

    @cached_property
    def sizes(self) -> list[str]:
        """Sentences on which way gaze differs, by how much and where.

        If no effect was found, they give the largest effect that the data still allow.
        """
        return [] if self.network else sizes(self)

    def follow_up_size(self, follow_up: FollowUp) -> tuple[str, dict[str, Any]]:
        size = follow_up_sizes(self).get(follow_up.term)
        return (size.in_short, size.brief_row) if size else ("", {})

    @property
    def follow_up_note(self) -> str:
        note = "Each size is that of the strongest place, and its interval allows for that choice."
        return note if follow_up_sizes(self) else ""

    @property
    def deciding(self) -> list[Test]:
        return [self.headline, *self.few_images]

    @property
    def leads(self) -> list[str]:
        return self.found_on(self.headline)

    @property
    def particulars(self) -> str:
        return wording.particulars(self)

    @property
    def subject(self) -> str:
        """What the answer is about. Networks may have been trained for only some of the images."""
        names = [each.stimulus for each in self.stimuli]
        is_partial = self.network and len(names) < len(self.design().rows)
        return f"gaze on {joined_images(names, 3)}" if is_partial else super().subject

    @property
    def generality_needs(self) -> str:
        return wording.NETWORK_GENERALITY if self.network else super().generality_needs

    @property
    def names_images(self) -> bool:
        """Whether the answer names images. Only place is tested image by image, so only a claim about place can."""
        carried = [name for name, part in self.claims.items() if part.holds_like(self.headline)]
        return len(self.stimuli) > 1 and bool(self.leads) and carried in ([], [PLACE])

    @property
    def claims(self) -> Mapping[str, Test]:
        return {each.name: each for each in self.parts}

    @property
    def particulars_in_full(self) -> list[str]:
        return [*self.sizes[:1], *wording.details(self)]

    @property
    def description(self) -> str:
        return f"{wording.method_text(self)} {size_methods(self)}".strip()

    def results(self) -> str:
        return wording.results_text(self)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each tested image."""
        return pd.DataFrame([_row(each, 1 / len(self.term.levels)) for each in self.stimuli])

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        tables = (
            {"parts": pd.DataFrame(each.size_row | each.adjusted_row for each in self.parts)}
            if self.parts
            else {}
        )
        if self.has_accuracy and len(self.term.levels) > 2:
            tables["confusion"] = self.confusion.rename_axis("true level").reset_index()
        if self.sizes:
            tables["sizes"] = spot_table(self)
        if len(on_images := image_sizes(self)) > len(self.sizes):
            tables["sizes on more images"] = pd.DataFrame(
                {"image": name} | each.brief_row for name, each in on_images.items()
            )
        if len(self.stimuli) > 1:
            tables["over images"] = pd.DataFrame(
                [{"test": "place, summed"} | self.pooled.row | self._mean_accuracy]
            )
        return tables | dict(super().more_tables)

    @property
    def _mean_accuracy(self) -> dict[str, float]:
        return (
            {
                "accuracy": float(np.mean([each.accuracy or 0 for each in self.stimuli])),
                "chance": 1 / len(self.term.levels),
            }
            if self.has_accuracy
            else {}
        )

    def numbers(self) -> dict[str, Any]:
        parts = [each.size_row | each.row for each in self.parts]
        return {
            "stimuli": [_image_json(each) for each in self.stimuli],
            "pooled": {"p": self.pooled.p, "p_population": self.pooled.p_population},
            "overall": {"p": self.p, "p_population": self.p_population, "parts": parts},
            "confusion": self.confusion.to_numpy().tolist() if self.has_accuracy else None,
            "network": asdict(self.network) if self.network else None,
        }


def with_accuracies(
    images: Sequence[ImageResult],
    found: Sequence[tuple[Accuracy, Validation]],
    seed: int,
    settings: BootstrapSettings,
) -> tuple[ImageResult, ...]:
    published = published_bootstrap([validation for _, validation in found], seed, settings)
    return tuple(
        replace(image, decoded=accuracy, published=own)
        for image, (accuracy, _), own in zip(images, found, published, strict=True)
    )


def _row(image: ImageResult, chance: float) -> dict[str, Any]:
    low, high = image.ci or (None, None)
    return {
        "stimulus": image.stimulus,
        "design": image.design.kind,
        "accuracy": image.accuracy,
        "ci_low": low,
        "ci_high": high,
        "chance": None if image.accuracy is None else chance,
        **image.row,
        "smallest_p": image.smallest_p,
        "significant_as_published": image.published and image.published.significant,
    }


def _image_json(image: ImageResult) -> dict[str, Any]:
    published = ("accuracy", "chance", "interval", "significant")
    return {
        **{name: getattr(image, name) for name in ("stimulus", "accuracy", "ci")},
        **image.row,
        "p_population_unadjusted": image.p_population_unadjusted,
        "smallest_p": image.smallest_p,
        "design": asdict(image.design),
        "as_published": image.published and {name: getattr(image.published, name) for name in published},
    }
