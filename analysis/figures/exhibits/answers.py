"""Exhibits of whether there is an effect, and whether to trust it."""

from analysis.checking.false_alarms import FalseAlarms
from analysis.checking.power import Power
from analysis.figures import checking, observers
from analysis.figures.accuracy import accuracy_figure, distributions_figure
from analysis.figures.evidence import evidence_figure, matrix_width, percent_matrix
from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.learning_curve import learning_curve_figure
from analysis.figures.opening import PAGE_OF_PLACES, opens_image
from analysis.figures.overview import (
    SIZES_KEY,
    follow_up_crops,
    follow_up_sizes_shown,
    headline_crops,
    parts_shown,
)
from analysis.figures.sizes import images_figure
from analysis.methods.compare import wording
from analysis.methods.compare.result import DecodingResult
from analysis.methods.compare.sizes import image_sizes
from analysis.methods.observers.result import ObserversResult

# More rows than this cannot be read on a slide.
MOST_ROWS = 15


def _least_p(result: DecodingResult) -> str:
    return f" The {MOST_ROWS} images with the least p are shown." if len(result.stimuli) > MOST_ROWS else ""


def overview(result: DecodingResult, look: Look) -> Exhibit:
    sized = [parts_shown(result), follow_up_sizes_shown(result)]
    figures, caption = list(filter(None, sized)), SIZES_KEY
    if len(on_images := image_sizes(result)) > 1:
        effect = next(iter(on_images.values())).row["effect"]
        shows = f"the size on {len(on_images)} images where place differs"
        figures.append(Shown("images", images_figure(result), 1.9, shows))
        caption += f" The images' sizes are for {effect}."
    elif len(best := result.with_least_p(MOST_ROWS)) > 1 or not figures:
        names = [each.stimulus for each in best]
        opens = [opens_image(result, name, PAGE_OF_PLACES) for name in names]
        drawn = evidence_figure(names, best, result.headline, "Images", opens)
        figures.append(Shown("images", drawn, shows="the adjusted p of each image"))
        caption += f" The images' p is that of place.{_least_p(result)}"
    figures += filter(None, [headline_crops(result), follow_up_crops(result)])
    return Exhibit(result.answer, result.detail, figures, caption)


def accuracy(result: DecodingResult, look: Look) -> Exhibit:
    if not result.has_accuracy:
        whole = overview(result, look)
        return Exhibit(whole.title, wording.accuracy_sentence(result), whole.figures, whole.caption)
    levels, name = result.term.levels, result.request.name
    best = result.with_least_p(MOST_ROWS)
    drawn = accuracy_figure(best, 1 / len(levels), [opens_image(result, each.stimulus) for each in best])
    figures = [Shown(name, drawn, 1.4, "the decoder's accuracy on each image")]
    if len(levels) > 2:
        shares = result.confusion.to_numpy()
        matrix = percent_matrix(shares, levels, ("True level", "Decoded as"), top=max(0.6, shares.max()))
        shows = "what each level was decoded as"
        figures.append(Shown(f"{name}-confusion", matrix, matrix_width(len(levels)), shows))
    caption = (
        "Accuracy is how often one unseen fixation gives away its level. The verdict tests the graded evidence, "
        "which is more sensitive, so an image can differ while its interval touches chance."
    ) + _least_p(result)
    if look.stimulus and (image := result.find(result.design().name_for(look.stimulus))):
        shows = f"the shuffled and bootstrapped accuracies on {image_called(image.stimulus)}"
        figures.append(Shown(f"distributions-{image.stimulus}", distributions_figure(image), shows=shows))
        if image.learning_curve:
            curves = learning_curve_figure(image.learning_curve, image.control_curve)
            figures.append(Shown(f"training-{image.stimulus}", curves, shows="the course of training"))
        caption += f" The distributions are those of {image_called(image.stimulus)}."
    return Exhibit(result.answer, wording.accuracy_sentence(result), figures, caption)


def observer_decoding(result: ObserversResult, look: Look) -> Exhibit:
    name = f"observers-{result.settings.decode}"
    figures = [
        Shown(f"{name}-models", observers.models_figure(result), shows="each model's accuracy"),
        Shown(f"{name}-confusion", observers.confusion_figure(result), shows="the confusion matrix"),
        Shown(f"{name}-importance", observers.importance_figure(result), shows="each feature's importance"),
    ]
    return Exhibit(result.answer, result.detail, figures)


def false_alarms(result: FalseAlarms, look: Look) -> Exhibit:
    figures = [Shown("false-alarms", checking.alarms_figure(result), 1.2, "each procedure's false alarms")]
    if result.splits:
        shows = "the accuracy that each way of splitting the data gives"
        figures.append(Shown("leaks", checking.leak_figure(result), shows=shows))
    return Exhibit(
        result.answer,
        result.detail,
        figures,
        "An alarm is a claim of an effect, with labels that mean nothing. Bars are 95% intervals. 5% is expected.",
    )


def power(result: Power, look: Look) -> Exhibit:
    figures = [
        Shown("power-by-design", checking.power_by_design_figure(result), shows="power by design"),
        Shown("power-by-size", checking.power_by_size_figure(result), shows="power by the effect's size"),
    ]
    caption = "Power is that of the overall test. Bars are 95% intervals over the simulated studies."
    return Exhibit(result.answer, result.detail, figures, caption)
