"""Results cannot be changed, so they can be shared, cached and hashed."""

import dataclasses
import importlib
import pkgutil

import pathtree

from .support import EXAMPLES

# These are filled in while a file is read or a tree is walked.
WORKING_STATE = {"AnswerNode", "Line", "PlainNumbers", "Sheet", "Visit", "_Dictionary", "_Page", "_Text"}


def test_only_working_state_can_be_changed():
    names = [module.name for module in pkgutil.walk_packages(pathtree.__path__, "pathtree.")]
    modules = [importlib.import_module(name) for name in names if name != "pathtree.__main__"]
    records = {
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and dataclasses.is_dataclass(kind) and kind.__module__ == module.__name__
    }
    assert len(records) > 30
    assert {kind.__name__ for kind in records if not kind.__dataclass_params__.frozen} <= WORKING_STATE


def test_large_results_have_a_short_repr():
    data = pathtree.read_data(EXAMPLES / "weather.csv")
    difference = pathtree.diff(pathtree.fit(data), pathtree.fit(data, max_depth=0))
    assert repr(data) == f"<Dataset: {data.summary()}>"
    assert (repr(difference), repr(difference.regions)) == ("<Difference: different>", "<2 regions>")
    assert repr(pathtree.explain(data)) == "<Explanation of c45: 8 nodes; print it to read it>"


def test_an_explanation_equals_only_itself():
    explanation = pathtree.explain([1, 2], ["a", "b"])
    assert len({explanation, explanation, explanation.cut()}) == 2
