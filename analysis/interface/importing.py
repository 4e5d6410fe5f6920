"""An import or an addition, step by step."""

from analysis.importing.adding import addition_order, earlier_imports, read_addition
from analysis.importing.examples.prosser2026 import ADDRESS, save_prosser2026
from analysis.importing.formats import open_table
from analysis.importing.geometry_columns import GEOMETRY_ROLES
from analysis.importing.importer import Imported, SavedImport, first_few, read_study, run_import
from analysis.importing.maps.adding import add_models
from analysis.importing.naming import fitting_sources
from analysis.importing.options import ADD_COMMAND, COLUMNS, OPTIONS, PLACEMENTS, SWITCHES
from analysis.importing.roles import ROLES
from analysis.importing.sources import Sources, find_sources
from analysis.importing.text import MAX_FILE_BYTES
from analysis.importing.timeline import MARKED_TWICE
from analysis.simulation.demos import DEMOS, DEMOS_AT_LAUNCH, demo_folder

__all__ = [
    "ADDRESS",
    "ADD_COMMAND",
    "COLUMNS",
    "DEMOS",
    "DEMOS_AT_LAUNCH",
    "GEOMETRY_ROLES",
    "MARKED_TWICE",
    "MAX_FILE_BYTES",
    "OPTIONS",
    "PLACEMENTS",
    "ROLES",
    "SWITCHES",
    "Imported",
    "SavedImport",
    "Sources",
    "add_models",
    "addition_order",
    "demo_folder",
    "earlier_imports",
    "find_sources",
    "first_few",
    "fitting_sources",
    "open_table",
    "read_addition",
    "read_study",
    "run_import",
    "save_prosser2026",
]
