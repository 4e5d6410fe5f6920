"""The kinds of work that a job can do. A task holds only settings, so that it can be written to disk.

`page` and `address` say where its result shows.
"""

from typing import Annotated

from pydantic import Field

from dashboard.jobs.tasks.features import FeaturesTask
from dashboard.jobs.tasks.files import AddTask, ImportTask
from dashboard.jobs.tasks.kinds import KindsTask
from dashboard.jobs.tasks.running import ReportTask, RunTask
from dashboard.jobs.tasks.timing import TimingTask

Task = Annotated[
    RunTask | TimingTask | ImportTask | AddTask | ReportTask | FeaturesTask | KindsTask,
    Field(discriminator="kind"),
]
