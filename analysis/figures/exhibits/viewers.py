"""Exhibits of how alike people look."""

from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.viewers import MOST_DRAWN, gaze_figure, people_matrix, scores_figure
from analysis.methods.viewers.types_result import ViewerTypes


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
