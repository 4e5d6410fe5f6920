"""Files, records and progress, for work that runs apart from its interface."""

from analysis._base.assets import ASSETS
from analysis._base.cache import forget_old, kept_folder, private_folder
from analysis._base.files import atomic_file, digest, write_atomically
from analysis._base.progress import WAITING_FOR_DEVICE, Pace, Progress, Reporter
from analysis._base.records import Record, read_record, record_bytes, record_from, write_record

__all__ = [
    "ASSETS",
    "WAITING_FOR_DEVICE",
    "Pace",
    "Progress",
    "Record",
    "Reporter",
    "atomic_file",
    "digest",
    "forget_old",
    "kept_folder",
    "private_folder",
    "read_record",
    "record_bytes",
    "record_from",
    "write_atomically",
    "write_record",
]
