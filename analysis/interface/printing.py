"""Figures as files. This loads matplotlib, so import it only to print."""

from analysis.figures.printing.files import printed
from analysis.figures.printing.paper import column_for

__all__ = ["column_for", "printed"]
