"""A short Python script that computes a report's numbers afresh."""

from collections.abc import Mapping
from typing import Any

from analysis.pipeline.result import Result
from analysis.study.model import Study

_SCRIPT = '''"""Computes the report's tables afresh, and prints them. Run: python reproduce.py STUDY"""

import sys
from dataclasses import replace

del sys.path[0]  # This folder may hold another file called analysis.py.
from analysis import *
{imports}
if len(sys.argv) != 2:
    sys.exit(__doc__)
# Without its folder, the study reuses no stored result.
study = replace(open_study(sys.argv[1]), folder=None, exclusions={exclusions!r}, cleaning={cleaning!r})
study = replace(study, roles={roles!r})
if study.fingerprint != {fingerprint!r}:
    print("The study's data have changed since the report.", file=sys.stderr)
# Those in comments take minutes or more.
requests = {{
{lines}}}
for name, request in requests.items():
    print(f"# {{name}}", request.run(study).table.to_csv(index=False), sep="\\n")
'''


def reproducing_script(study: Study, results: Mapping[str, Result[Any]]) -> str:
    requests = {name: each.request.completed(study) for name, each in results.items()}
    foreign = {type(each) for each in requests.values() if not type(each).__module__.startswith("analysis.")}
    return _SCRIPT.format(
        imports="".join(f"from {kind.__module__} import {kind.__name__}\n" for kind in foreign),
        exclusions=study.exclusions,
        cleaning=study.cleaning,
        roles=dict(study.roles),
        fingerprint=study.fingerprint,
        lines="".join(
            f"    {'# ' if each.is_slow else ''}{name!r}: {each!r},\n" for name, each in requests.items()
        ),
    )
