"""A result as it is shown: a sentence and its figures, the same on a slide, in a report and in a notebook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from annotated_types import Interval

from analysis._base.checked import check_fields
from analysis._base.setting import Setting
from analysis._base.words import capitalised
from analysis.figures.theme import ACCENT, Figure, as_text, axis, figure
from analysis.methods.summary import Summary
from analysis.pipeline.result import Result
from analysis.question.design import ALL_PICTURES
from analysis.study.model import Stimulus, Study


@dataclass(frozen=True)
class Look:
    """How a result is drawn. Nothing here changes a number."""

    stimulus: Annotated[str | None, Setting("by default the first", key="image")] = None
    show: Literal["one", "all", "pairs"] = "one"
    step: int | None = None  # of the ROI's margins; by default that of 0
    opacity: Annotated[float, Interval(ge=0, le=1), Setting(label="Opacity")] = 0.6
    style: Annotated[Literal["colour", "contours", "spotlight"], Setting(label="Style")] = "colour"
    marks: tuple[str, ...] = ("Tests",)
    colours: Annotated[
        Literal["levels", "paper"],
        Setting(label="Colours", choices={"levels": "The levels'", "paper": "The paper's"}),
    ] = "levels"
    area: str | None = None  # the ROI with the strongest evidence
    focus: int | None = None  # of the measures; by default the strongest
    part: str | None = None  # of a result that has several to show; by default the one with its answer
    score: str | None = None  # of the maps' scores
    kind_number: Annotated[int | None, Setting("the kind that is shown on the picture", key="kind")] = None
    trait: str | None = None  # that a score is plotted against; by default the strongest
    participant: Annotated[
        str | None, Setting("whose scanpaths; by default some of everyone's", key="who")
    ] = None
    trial: str | None = None  # one of that person's, by its name
    left: str | None = None  # of two scanpaths side by side, by their trials' names
    right: str | None = None
    right_image: str | None = None  # by default the left one's
    nth: int | None = (
        None  # as bookmarks and pins may have it: a place among their trials in each level, from 1
    )

    def __post_init__(self) -> None:
        check_fields(self)

    def image(self, study: Study) -> Stimulus:
        return study.stimulus(self.stimulus or next(iter(study.stimuli)))

    def margin_index(self, margins_px: Sequence[float]) -> int:
        if self.step is None:
            return min(range(len(margins_px)), key=lambda index: abs(margins_px[index]))
        return min(max(self.step, 0), len(margins_px) - 1)


@dataclass(frozen=True)
class Shown:
    name: str
    figure: Figure
    width: float = 1.0  # beside the exhibit's other figures
    shows: str = ""  # for a paper's caption, as in "Figure 2 shows each image's accuracy"


@dataclass(frozen=True)
class Exhibit:
    title: str
    detail: str
    figures: Sequence[Shown] = ()
    caption: str = ""  # how to read the figures
    slider: Callable[[], dict[str, Any]] | None = None  # what a live slider of margins needs


def image_called(name: str) -> str:
    """For a caption. Images are often named by numbers, which would read as amounts."""
    return "the images' common map" if name == ALL_PICTURES else f"image {name}"


def table_exhibit(result: Result[Any], look: Look) -> Exhibit:
    """For a method without a figure of its own: its table's first numbers, by its first column."""
    table = result.table
    values = table.select_dtypes("number").iloc[:, 0]
    names = [as_text(str(each)) for each in table.iloc[:, 0]]
    bars = {"type": "bar", "x": names, "y": values.tolist(), "marker": {"color": ACCENT}}
    across = capitalised(table.columns[0])
    up = "Fixations a trial" if isinstance(result, Summary) else capitalised(values.name)
    drawn = figure([bars], xaxis=axis(as_text(across), type="category"), yaxis=axis(as_text(up)))
    shows = f"{up.lower()}, by {table.columns[0]}"
    return Exhibit(result.answer, result.detail, [Shown(result.request.name, drawn, shows=shows)])
