import base64
from io import BytesIO
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image, ImageColor

from analysis.figures.evidence import matrix_figure, percent_matrix
from analysis.figures.overlays import density_overlay, plain_field
from analysis.figures.panels import Backdrop, Panel, panels_figure
from analysis.figures.picture_urls import picture_url
from analysis.figures.printing.files import printed, sheet_of
from analysis.figures.printing.paper import Paper, wrapped
from analysis.figures.theme import DASHES, FAINT, INK, axis, figure, lines, rows_axis
from tests.support import study_of, table_of, within

STUDY = study_of(table_of(within(2, 1)))
HALF_A_SLIDE = Paper(150, 120, 12.5, fills_height=True)


def laid_out(drawn, paper=HALF_A_SLIDE):
    sheet = sheet_of(drawn, STUDY, paper)
    sheet.draw_without_rendering()
    return sheet


def any_overlap(texts):
    return any(a.overlaps(b) for a, b in combinations([each.get_window_extent() for each in texts], 2))


@pytest.mark.parametrize(("levels", "least_pt"), [(3, 16), (5, 16), (10, 8)])
def test_a_matrix_has_numbers_as_large_as_its_cells_allow(levels, least_pt):
    names = [f"level {number}" for number in range(levels)]
    drawn = matrix_figure(np.zeros((levels, levels)), [[".406"] * levels] * levels, names, ("", "p"))
    texts = laid_out(drawn).axes[0].texts
    assert min(each.get_size() for each in texts) >= least_pt
    assert not any_overlap(texts)


@pytest.mark.parametrize(("colour", "ink"), [("#e69f00", INK), ("#332288", "#ffffff")])
def test_numbers_are_white_only_on_dark_cells(colour, ink):
    drawn = percent_matrix(np.eye(2), "ab", ("From", "To"), 1, colour)
    assert [to_hex(each.get_color()) for each in laid_out(drawn).axes[0].texts] == [ink, INK, INK, ink]


@pytest.mark.parametrize("width_mm", [200, 315])
def test_long_titles_stay_whole_and_apart(width_mm):
    titles = [f"Decoded as {level}" for level in ("consistent", "no_sound", "pink", "random", "scrambled")]
    stimulus = STUDY.stimulus("scene")
    panels = [Panel(title, None) for title in titles]
    drawn = panels_figure(stimulus, picture_url(STUDY, stimulus), panels, [], 1, columns=5)
    printed = [axes.title for axes in laid_out(drawn, Paper(width_mm, 120, 12.5)).axes]
    assert [each.get_text().replace("\n", " ") for each in printed] == titles
    assert not any_overlap(printed)


def test_long_row_names_stay_whole_and_apart():
    names = [f"number of fixations before entry in ‘area {number}’" for number in range(12)]
    labels = laid_out(figure([], xaxis=axis(), yaxis=rows_axis(names))).axes[0].get_yticklabels()
    assert [each.get_text().replace("\n", " ") for each in labels] == names
    assert not any_overlap(labels)


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("", ""),
        ("SVM\nwith order and place", "SVM\nwith order\nand place"),
        ("<b>a</b>", "<b>a</b>"),
        ("a_long_name_without_gaps", "a_long_name_\nwithout_gaps"),
        ("x" * 40, "x" * 12 + "\nxxxx…xxxxxxx"),
    ],
)
def test_a_label_is_cut_short_only_beyond_two_lines(label, text):
    assert wrapped(label, 12) == text


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_legend_is_printed_only_if_the_screen_has_it(is_shown):
    drawn = figure([lines([0, 1], [0, 1], {}, name="one")], xaxis=axis(), yaxis=axis(), showlegend=is_shown)
    assert bool(laid_out(drawn).legends) == is_shown


def test_a_picture_and_its_overlay_are_one_jpeg_in_the_same_place_in_every_kind_of_file():
    stimulus = STUDY.stimulus("scene")
    left_half_black = density_overlay(np.repeat([[1.0, 0]], 50, axis=1), 1, ("#000000", "#000000"))
    beyond_the_top = Backdrop(
        plain_field(), 0, -stimulus.height_px / 2, stimulus.width_px, stimulus.height_px
    )
    drawn = panels_figure(stimulus, "", [Panel("a", left_half_black, backdrop=beyond_the_top)], [], 0.5)
    svg, pdf, png = printed(drawn, STUDY, Paper(50), "svg", "pdf", "png", dpi=144)
    (image,) = ElementTree.fromstring(svg).iterfind(".//{*}image")
    jpeg = base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2])
    x, y, width, height = (2 * float(image.get(name)) for name in ("x", "y", "width", "height"))
    field = np.array(ImageColor.getrgb(FAINT))
    for picture in (Image.open(BytesIO(jpeg)), Image.open(BytesIO(png)).crop((x, y, x + width, y + height))):
        quarters = np.array(picture.resize((2, 2), Image.Resampling.NEAREST))
        assert quarters == pytest.approx(np.array([[field / 2, field], [[127] * 3, [255] * 3]]), abs=3)
    assert jpeg in pdf


def test_letters_beyond_the_commonest_come_from_the_whole_font():
    fonts = [
        printed(figure([], xaxis=axis(title), yaxis=axis()), STUDY, Paper(50), "pdf")[0].count(b"/FontFile2")
        for title in ("Größe", "Размер")
    ]
    assert fonts == [1, 2]


def test_each_pattern_of_dashes_is_printed_as_its_own():
    drawn = figure(
        [lines([0, 1], [0, 1], {"dash": dash}) for dash in DASHES], xaxis=axis("x"), yaxis=axis("y")
    )
    assert [line.get_linestyle() for line in laid_out(drawn).axes[0].lines] == ["-", "--", ":", "-."]
