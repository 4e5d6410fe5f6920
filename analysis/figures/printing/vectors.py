"""matplotlib's writers of SVG and PDF, taught to take a JPEG as it is."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_pdf import Name, Op, PdfFile, RendererPdf
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure as Sheet
from matplotlib.transforms import Bbox

_POINTS_PER_INCH = 72


def draws_jpegs(renderer: Any) -> bool:
    return hasattr(renderer, "draw_jpeg")


def svg_of(sheet: Sheet, dpi: int) -> bytes:
    width_pt, height_pt = sheet.get_size_inches() * _POINTS_PER_INCH
    _draw(sheet, _Svg(width_pt, height_pt, text := io.StringIO(), image_dpi=dpi), dpi)
    return text.getvalue().encode()


def pdf_of(sheet: Sheet, dpi: int) -> bytes:
    file, (width_in, height_in) = _PdfFile(content := io.BytesIO()), sheet.get_size_inches()
    file.newPage(width_in, height_in)
    _draw(sheet, _Pdf(file, dpi, height_in, width_in), dpi)
    file.finalize()
    return content.getvalue()


def _draw(sheet: Sheet, renderer: Any, dpi: int) -> None:
    sheet.set_dpi(_POINTS_PER_INCH)
    width_in, height_in = sheet.get_size_inches()
    sheet.draw(MixedModeRenderer(sheet, width_in, height_in, dpi, renderer))  # type: ignore[arg-type]
    renderer.finalize()


class _Svg(RendererSVG):
    def draw_jpeg(self, context: Any, box: Bbox, jpeg: bytes, size_px: tuple[int, int]) -> None:
        place = {"x": box.x0, "y": self.height - box.y1, "width": box.width, "height": box.height}
        self.writer.element(
            "image",
            attrib={name: f"{value:.3f}" for name, value in place.items()}
            | {
                "preserveAspectRatio": "none",
                "xlink:href": "data:image/jpeg;base64," + base64.b64encode(jpeg).decode(),
            },
        )


class _Pdf(RendererPdf):
    def draw_jpeg(self, context: Any, box: Bbox, jpeg: bytes, size_px: tuple[int, int]) -> None:
        self.check_gc(context)
        name, placing = self.file.jpeg_object(jpeg, size_px), (box.width, 0, 0, box.height, box.x0, box.y0)
        self.file.output(Op.gsave, *placing, Op.concat_matrix, name, Op.use_xobject, Op.grestore)


class _PdfFile(PdfFile):
    """A JPEG is listed among the page's images as a blank, and written in that one's place."""

    _images: dict[
        int, tuple[Any, Any, Any]
    ]  # by the array's id: the array, its name and its place in the file

    def __init__(self, content: io.BytesIO) -> None:
        super().__init__(content)
        self._jpegs: dict[int, tuple[bytes, tuple[int, int]]] = {}

    def jpeg_object(self, jpeg: bytes, size_px: tuple[int, int]) -> Any:
        blank = np.zeros((1, 1, 4), np.uint8)
        self._jpegs[id(blank)] = jpeg, size_px
        return self.imageObject(blank)

    def writeImages(self) -> None:
        every = self._images
        self._images = {key: each for key, each in every.items() if key not in self._jpegs}
        super().writeImages()
        self._images = every
        for key, (jpeg, (width_px, height_px)) in self._jpegs.items():
            names = {"Type": "XObject", "Subtype": "Image", "ColorSpace": "DeviceRGB", "Filter": "DCTDecode"}
            numbers = {"Width": width_px, "Height": height_px, "BitsPerComponent": 8, "Length": len(jpeg)}
            self.recordXref(number := every[key][2].id)
            self.write(b"%d 0 obj\n" % number)
            self.output({entry: Name(name) for entry, name in names.items()} | numbers)
            self.write(b"stream\n%b\nendstream\nendobj\n" % jpeg)
