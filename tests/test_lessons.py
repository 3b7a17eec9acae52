"""Every explorer and every exercise of the course, found by looking in its support files."""

import builtins
import functools
import importlib
import inspect
import pkgutil
import symtable

import numpy as np
import pytest

import facecore as fc
from facecore.teaching.checker import RIGHT, UNANSWERED, Exercise
from facecore.teaching.explorer import Explorer, Slider
from facecore.teaching.text import bare_source
from tools.notebooks import NOTEBOOKS

import support


def members(wanted):
    found = []
    for info in pkgutil.iter_modules(support.__path__):
        module = importlib.import_module(f"{support.__name__}.{info.name}")
        for name, member in vars(module).items():
            if not name.startswith("_") and wanted(member):
                found.append(pytest.param(member, id=f"{info.name}.{name}"))
    return found


def builds_an_explorer(member):
    returns = inspect.isfunction(member) and member.__annotations__.get("return")
    return returns in (Explorer, "Explorer")


@functools.cache
def faces(name):
    return getattr(fc, f"simulate_{name}")()


def data_for(function):
    """The built-in sets that a function asks for by the names `scans` and `photos`."""
    return [faces(p) for p in inspect.signature(function).parameters if p in ("scans", "photos")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("build", members(builds_an_explorer))
def test_explorer_runs_at_every_option_and_both_ends_of_every_slider(build):
    explorer = build(*data_for(build))
    first = explorer.pixels()
    sliders = {n: c.values for n, c in explorer.controls.items() if isinstance(c, Slider)}
    for name, control in explorer.controls.items():
        values = [control.values[0], control.values[-1]] if name in sliders else control.values
        pictures = {explorer.pixels(**{name: value}).tobytes() for value in values}
        assert len(pictures | {first.tobytes()}) > 1, f"{name} changes nothing"
    for end in (0, -1):
        explorer.pixels(**{name: values[end] for name, values in sliders.items()})
    assert np.array_equal(explorer.pixels(), first), "the picture depends on earlier moves"


@pytest.mark.parametrize("task", members(lambda member: isinstance(member, Exercise)))
def test_checker_accepts_the_solution_and_names_each_mistake(task):
    data = [] if task.cases else data_for(task.solution)
    assert task.hint and task.solution.__doc__ and task.mistakes
    assert task.verdict(task.solution, *data) == RIGHT
    assert task.verdict(lambda *_: ..., *data) == UNANSWERED
    for message, mistake in task.mistakes.items():
        assert task.verdict(mistake, *data) == message


@pytest.mark.parametrize("task", members(lambda member: isinstance(member, Exercise)))
def test_solution_uses_only_names_that_its_lesson_has(task):
    """Otherwise a learner who pastes it gets a NameError."""
    [text] = NOTEBOOKS.glob(f"text/{task.solution.__module__[-2:]}_*.py")
    lesson = symtable.symtable(text.read_text("utf-8"), text.name, "exec").get_identifiers()
    scopes, used = [symtable.symtable(bare_source(task.solution), "solution", "exec")], set()
    for scope in scopes:
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    assert used - set(lesson) - set(dir(builtins)) == set()
