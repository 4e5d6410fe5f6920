"""A saved study's accounts and changes."""

from analysis.study.accounts import describe_accounts
from analysis.study.additions import last_addition, last_undone
from analysis.study.changes import SavedFile, folder_of, require_same_data
from analysis.study.choices import CLEANINGS, EXCLUSIONS, ROLES
from analysis.study.csv_text import csv_bytes, to_csv
from analysis.study.excluding import numbered_exclusions
from analysis.study.folder import last_change, require_vacant, study_name
from analysis.study.glance import Fact
from analysis.study.known_pictures import check_pictures
from analysis.study.offsets import cross_offsets_deg
from analysis.study.picture import picture_of
from analysis.study.quality import Quality
from analysis.study.role_names import Role
from analysis.study.saved_maps import MAPS
from analysis.study.seen import Seen
from analysis.study.settings_file import SETTINGS_FILE, read_settings
from analysis.study.summary import describe_study

__all__ = [
    "CLEANINGS",
    "EXCLUSIONS",
    "MAPS",
    "ROLES",
    "SETTINGS_FILE",
    "Fact",
    "Quality",
    "Role",
    "SavedFile",
    "Seen",
    "check_pictures",
    "cross_offsets_deg",
    "csv_bytes",
    "describe_accounts",
    "describe_study",
    "folder_of",
    "last_addition",
    "last_change",
    "last_undone",
    "numbered_exclusions",
    "picture_of",
    "read_settings",
    "require_same_data",
    "require_vacant",
    "study_name",
    "to_csv",
]
