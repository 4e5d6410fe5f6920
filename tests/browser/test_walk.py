from tests.browser.driving import rich_study
from tests.browser.walk import Walk

# Their results come at once, where the others' would be jobs.
_QUICK_PAGES = [
    "/",
    "/heatmaps",
    "/roi",
    "/measures",
    "/model",
    "/time",
    "/data",
    "/check",
    "/jobs",
    "/export",
]


def test_a_random_walk_leaves_the_values_rois_and_pins_that_a_model_predicts(visit, serve, tmp_path):
    study = rich_study(tmp_path / "study", with_rois=False)
    server = serve(study)
    first = visit(server, "/roi?shuffles=99")
    second = first.context.new_page()
    second.goto(server.address("/time?shuffles=99"))
    walk = Walk([first, second], server, study, seed=0, places=_QUICK_PAGES)
    walk.take(18)
    assert walk.outcome() == (walk.shapes, walk.notes), walk.log
    second.close()
