"""Every public name says what it takes and gives, and has an example that runs."""

import doctest
import inspect
import re
from contextlib import chdir
from dataclasses import fields

import pytest

import analysis
from analysis._base.docstrings import fill_in_settings
from tests.support import ROOT

PAGE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
DOCUMENTED = [name for name in analysis.__all__ if callable(getattr(analysis, name))]
# Only gazediff makes these, so they list attributes in place of parameters.
NOT_MADE_BY_HAND = (
    analysis.Result,
    analysis.ImageResult,
    analysis.Study,
    analysis.FileAccount,
    analysis.FoundRoi,
)


@pytest.fixture(scope="module")
def example_names(tmp_path_factory, colour_network):
    """What the reference's first blocks define. The study is saved, so the examples share their results."""
    names = {"__name__": "__main__"}
    with chdir(tmp_path_factory.mktemp("reference")):
        exec("".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    return names


def described(own, heading):
    """The names that a section of a numpy-style docstring describes."""
    section = re.search(rf"^{heading}\n-+\n((?:.+\n)+)", inspect.cleandoc(own.__doc__ or ""), re.MULTILINE)
    entries = re.findall(r"^(\S.*)\n    \S", section[1], re.MULTILINE) if section else []
    return [name.lstrip("*") for entry in entries for name in entry.split(", ")]


def run_examples(text, name, names):
    examples, output = doctest.DocTestParser().get_doctest(text, names, name, None, 0), []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS, verbose=False)
    outcome = runner.run(examples, out=output.append)
    assert not outcome.failed, "".join(output)
    assert outcome.attempted, f"{name} needs an example that runs, under 'Examples'."


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_public_name_describes_its_parameters_and_its_result(name):
    own = getattr(analysis, name)
    assert own.__doc__.partition("\n\n")[0].endswith("."), "It begins with a sentence."
    if inspect.isclass(own) and issubclass(own, NOT_MADE_BY_HAND):
        attributes = set(described(own, "Attributes"))
        assert attributes
        assert attributes <= {*dir(own), *(each.name for each in fields(own))}
    elif own is not analysis.GazediffError:
        signature = inspect.signature(own)
        assert inspect.isclass(own) or "\nAttributes\n" not in inspect.cleandoc(own.__doc__)
        assert sorted(described(own, "Parameters")) == sorted(signature.parameters)
        assert bool(described(own, "Returns")) == (signature.return_annotation not in (None, signature.empty))


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_public_name_has_an_example_that_prints_what_it_shows(name, example_names, tmp_path):
    with chdir(tmp_path):
        run_examples(getattr(analysis, name).__doc__ or "", name, example_names)


def test_the_reference_shows_each_constant_in_an_example(example_names):
    examples = re.search(r"```pycon\n(.*?)```", PAGE, re.DOTALL)[1]
    assert [name for name in analysis.__all__ if name not in DOCUMENTED and name not in examples] == []
    run_examples(examples, "reference.md", example_names)


def test_a_parameter_is_described_by_its_setting_unless_the_docstring_does_so():
    def maps(study, measure, seed):
        """Test maps.

        Parameters
        ----------
        {MapsRequest}
        seed
            Its own words.

        The end.
        """

    fill_in_settings({"maps": maps, "MapsRequest": analysis.MapsRequest})
    assert maps.__doc__.split("----------\n")[1] == (
        "study\n    The data.\n"
        "measure\n    Whether the map counts fixations, or dwell time.\n"
        "seed\n    Its own words.\n\nThe end."
    )
