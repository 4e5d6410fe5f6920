"""All that `--map` can say, the Data page can say too."""

import pytest

from dashboard.state.import_options import for_the_page, settings_from


def test_other_names_join_the_roles():
    settings = settings_from({"other_names": "detail=aoi name; group = grp;"}, [("x", "px")])
    assert settings.columns == (("x", "px"), ("detail", "aoi name"), ("group", "grp"))


@pytest.mark.parametrize(
    ("advice", "worded"),
    [
        ("--map x=COLUMN.", "“x” under Columns."),
        ('--map onset="start t" or', "“start t” as “onset” under Columns or"),
        ('--map detail="aoi name".', "“detail=aoi name” in “Other names” under Columns."),
        ('--map "half a=Half A".', "“half a=Half A” in “Other names” under Columns."),
    ],
)
def test_advice_names_a_field_that_the_page_has(advice, worded):
    assert for_the_page(advice) == worded
