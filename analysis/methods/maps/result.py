"""What the map tests found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from analysis._base.arrays import StoredArray
from analysis._base.words import joined_images
from analysis.inference.clusters import THRESHOLD_Z
from analysis.inference.verdicts import ByImage, Test
from analysis.methods.compare.wording import on_images
from analysis.pipeline.tested import Tested

if TYPE_CHECKING:
    from analysis.methods.maps.request import MapsRequest  # noqa: F401

OUTLINES = (
    "Each pixel inside a solid outline differs. A dashed outline is a cluster larger than shuffles give: "
    "the maps differ, but its edge means nothing."
)


@dataclass(frozen=True, kw_only=True, eq=False)
class MapTest(Test):
    """`p` is corrected over the image's pixels, `p_adjusted` and `p_population` over images too.

    `marked` is (rows, columns) from the top-left: the effect's sign, or 1 where it has none. It is all 0 unless
    the image differs.
    """

    marked: StoredArray


@dataclass(frozen=True, eq=False)
class ImageMaps:
    stimulus: str
    pixels: MapTest
    clusters: MapTest
    either: Test  # the better of the two, corrected for that choice and over images

    @property
    def rank(self) -> tuple[float, ...]:
        return self.either.rank

    def holds_like(self, headline: Test) -> bool:
        return self.either.holds_like(headline)

    def describe(self) -> str:
        if not (self.pixels.differs or self.clusters.differs):
            return "Nothing is outlined, since no test passes."
        if self.pixels.differs_in_population or self.clusters.differs_in_population:
            return OUTLINES
        return f"{OUTLINES} They hold for these participants only."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MapsResult(Tested["MapsRequest"], ByImage[ImageMaps]):
    """What `difference_maps` returns. It has all that a `Result` has, and `result["name"]` gives one image.

    Attributes
    ----------
    headline
        One test that covers both pixels and clusters, on all images.
    stimuli
        For each image, its tests `pixels` and `clusters`. Each has an array `marked`, which holds the effect's sign
        where it passes and 0 elsewhere.

    Examples
    --------
    >>> street = difference_maps(study, comparison)["street"]
    >>> bool((street.clusters.marked > 0).any())
    True
    """

    stimuli: tuple[ImageMaps, ...]

    @property
    def subject(self) -> str:
        return f"the map of {'fixations' if self.request.weighting == 'count' else 'dwell time'}"

    @property
    def leads(self) -> list[str]:
        return self.found_on(self.headline)

    @property
    def particulars(self) -> str:
        return on_images(self.leads, len(self.stimuli))

    @property
    def names_images(self) -> bool:
        return bool(self.particulars)

    @property
    def particulars_in_full(self) -> list[str]:
        pixels = [each.stimulus for each in self.stimuli if each.pixels.holds_like(self.headline)]
        clusters = [each.stimulus for each in self.stimuli if each.clusters.holds_like(self.headline)]
        if pixels == clusters:
            lines = (
                [f"Both the pixel-wise and the cluster test pass on {joined_images(pixels)}."]
                if pixels
                else []
            )
        else:
            lines = [
                f"The pixel-wise test passes on {joined_images(pixels) or 'no map'}, "
                f"and the cluster test on {joined_images(clusters) or 'none'}."
            ]
        if lines and not self.headline.passes:
            lines.append("That is each test alone. The p above also allows for having tried both.")
        return lines

    @property
    def table(self) -> pd.DataFrame:
        """A row for each tested image."""
        return pd.DataFrame(
            {"stimulus": image.stimulus}
            | {
                prefix + name: getattr(test, name)
                for prefix, test in (
                    ("", image.pixels),
                    ("cluster_", image.clusters),
                    ("either_", image.either),
                )
                for name in ("p", "p_adjusted", "p_population")
            }
            for image in self.stimuli
        )

    @property
    def description(self) -> str:
        return (
            f"To locate effects, {self.subject} (Gaussian smoothing, σ = {self.request.sigma_deg:g}°) was tested by "
            f"permutation, pixel-wise by the maximum statistic and by cluster mass at |z| > {THRESHOLD_Z:g} "
            f"(Maris & Oostenveld, 2007). One p covered both tests{' on all images' if len(self.stimuli) > 1 else ''}."
        )

    def numbers(self) -> dict[str, Any]:
        asked = self.request
        pooled = {"p": self.p, "p_population": self.p_population}
        return {
            "stimuli": super().numbers()["table"],
            "pooled": pooled,
            "measure": asked.weighting,
            "sigma_deg": asked.sigma_deg,
        }
