"""DejaVu Sans, with a copy of its commonest letters that is tried first.

Embedding the whole font's letters in a PDF takes longer than drawing the figure. The copies were made by
pyftsubset --unicodes=20-7E,A0-FF,394,3B1-3C9,2009,2013,2014,2018,2019,201C,201D,2026,202F,2190-2194,2212,2264,2265
--drop-tables+=GSUB,GPOS,GDEF,MATH,FFTM --legacy-kern --glyph-names --notdef-outline --name-IDs='*'
"""

from functools import cache
from pathlib import Path

from matplotlib.font_manager import FontEntry, fontManager

_COMMON_LETTERS = "DejaVu Sans Common"


@cache
def font_families() -> list[str]:
    """Makes the copy known to matplotlib, and gives the families in the order in which to try them."""
    for file, weight in (("DejaVuSans.ttf", 400), ("DejaVuSans-Bold.ttf", 700)):
        path = str(Path(__file__).with_name(file))
        fontManager.ttflist.append(FontEntry(path, name=_COMMON_LETTERS, weight=weight, size="scalable"))
    return [_COMMON_LETTERS, "sans-serif"]
