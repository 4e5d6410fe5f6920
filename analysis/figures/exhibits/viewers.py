"""Exhibits of how alike people look."""

from dataclasses import replace
from typing import Any

from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.exhibits.ways import measure_by_person
from analysis.figures.means import means_figure
from analysis.figures.scanpaths import pair_figure
from analysis.figures.similarity_scores import pair_scores_figure, parts_figure
from analysis.figures.theme import SIDE_COLOURS, colours_of, reference_line
from analysis.figures.viewers import MOST_DRAWN, gaze_figure, people_matrix, scores_figure
from analysis.methods.similarity.kinds import KINDS
from analysis.methods.viewers.matched import OnSimilarity
from analysis.methods.viewers.matched_result import MeanSimilarity, Similarity
from analysis.methods.viewers.pairs import Pair, pair_of
from analysis.methods.viewers.types_result import ViewerTypes
from analysis.study.model import Study

_NET = "Same picture less others"


def similarity(result: Similarity | MeanSimilarity, look: Look) -> Exhibit:
    if look.show == "pairs":
        return _pair(result, look)
    title = KINDS[result.request.score(result.study).kind].label
    if isinstance(result, Similarity):
        parts = parts_figure(
            result.parts, result.participants, result.term.cells, colours_of(result.term), title
        )
        net, marks = measure_by_person(
            result, 0, replace(result.definition(result.findings[0].key), label=_NET, short_label=_NET)
        )
    else:
        parts = parts_figure(result.parts, result.participants, (), SIDE_COLOURS[:1], title)
        net, marks = (
            means_figure(result, result.means),
            "The diamond is the model's mean, with its 95% interval.",
        )
        net["layout"]["xaxis"] |= {"title": net["layout"]["xaxis"]["title"] | {"text": _NET}}
        net["layout"] |= {"shapes": [reference_line("x", 0)], "meta": {}}
    figures = [
        Shown("similarity-parts", parts, 1.2, "each participant's mismatched and matched similarity"),
        Shown("similarity", net, shows="the difference between the two"),
    ]
    caption = "A line is a participant, from other pictures (hollow) to the same picture (filled)."
    return Exhibit(result.answer, result.detail, figures, f"{caption} {marks}")


def shown_pair(study: Study, request: OnSimilarity[Any], look: Look) -> Pair:
    picture = look.image(study).name
    return pair_of(study, request, (picture, look.right_image or picture), (look.left, look.right))


def _pair(result: Similarity | MeanSimilarity, look: Look) -> Exhibit:
    pair = shown_pair(result.study, result.request, look)
    left, right = (image_called(each) for each in pair.design.trials["stimulus"].iloc[pair.rows])
    where = f"on {left}" if left == right else f"on {left} and {right}"
    figures = [
        Shown(
            "similarity-pair", pair_figure(pair.design, pair.rows, pair.names), 2.6, f"two scanpaths {where}"
        ),
        Shown(
            "similarity-pair-scores", pair_scores_figure(pair.scores(result.request)), shows="their scores"
        ),
    ]
    caption = (
        f"These scores, {where}, have no baseline taken off, so they include what the centre and habits "
        "give. Between maps and string are MultiMatch's dimensions, where the scanpaths are long enough."
    )
    return Exhibit(result.answer, result.detail, figures, caption)


def types(result: ViewerTypes, look: Look) -> Exhibit:
    if look.show == "all":
        stimulus = look.image(result.study)
        whose = "each type's" if result.types > 1 else "everyone's"
        shows = f"{whose} gaze on {image_called(stimulus.name)}"
        shown = Shown(f"types-gaze-{stimulus.name}", gaze_figure(result, stimulus, look.opacity), shows=shows)
        caption = f"On {image_called(stimulus.name)}, with people weighted equally."
        caution = " The types were found on all the pictures, this one too, so these maps are no test."
        return Exhibit(result.answer, result.detail, [shown], caption + caution * (result.types > 1))
    figures = [Shown("types-matrix", people_matrix(result), shows="the matrix of people")]
    lines = ["A cell is two people's similarity on the same picture, less that on different pictures."]
    if len(result.order) > MOST_DRAWN:
        lines.append(f"An even sample of {MOST_DRAWN} people is drawn.")
    if result.cuts:
        figures.append(
            Shown("types-scores", scores_figure(result), shows="each participant's held-out score")
        )
        lines.append(
            "Each dot is a participant, in the first cut. Types make separate heaps, and a continuum one."
        )
    return Exhibit(result.answer, result.detail, figures, " ".join(lines))
