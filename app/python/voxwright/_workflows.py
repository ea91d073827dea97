"""Running steps and recipes, training, and registration."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import numpy as np

from ._engine import translated, with_engine
from ._errors import UsageError, warn
from ._native import core
from ._results import Model, value_of
from ._settings import named_volumes, settings_of
from ._volume import FilePath, Volume, VolumeLike, handle_of

Value = TypeVar("Value")


def _value_as(wanted: type[Value], result: core.Result) -> Value:
    value = value_of(result)
    if not isinstance(value, wanted):
        raise UsageError(f"The last step must give a {wanted.__name__}, not a {type(value).__name__}.")
    return value


def _recipe_of(steps: Sequence[str], recipe: FilePath | None = None) -> core.Recipe:
    texts = list(steps)
    if isinstance(steps, str) or not all(isinstance(step, str) for step in texts):
        raise TypeError('Steps must be separate texts, such as "gaussian:sigma=1mm".')
    first = translated(lambda: core.Recipe.of(texts))
    return first if recipe is None else translated(lambda: first.then(core.Recipe.read(os.fspath(recipe))))


def apply_step(
    gives: type[Value], step: str, volume: VolumeLike, given: Iterable[tuple[str, str, Any]], unit: str | None = None
) -> Value:
    """The body of each step's function."""
    settings, handle = settings_of(given), handle_of(volume)
    result = with_engine(lambda engine: engine.run(handle, core.Recipe().then(step, settings), unit or ""))
    return _value_as(gives, result)


def run(
    volume: VolumeLike,
    *steps: str,
    recipe: FilePath | None = None,
    also: Mapping[str, VolumeLike] | None = None,
    unit: Literal["mm", "um"] | None = None,
    output: FilePath | None = None,
    overwrite: bool = False,
) -> Any:
    """Run steps, and return what the last one gives: a Volume, a Table, Surfaces or a Model.

    Parameters
    ----------
    steps
        As the command line spells them, such as "gaussian:sigma=1mm".
    recipe
        A recipe's file, or "particles". Its steps follow the others.
    also
        Further volumes, which the steps can name.
    unit
        Of the lengths in a table that is returned.
    output
        A file to write the result to. Nothing is returned then.
    overwrite
        Whether that may be a file of the scan itself.
    """
    whole, handle, named = _recipe_of(steps, recipe), handle_of(volume), named_volumes(also or {})

    def with_volumes() -> core.Recipe:
        own = whole
        for name, other in named.items():
            own = own.with_volume(name, other)
        return own

    if output is None:
        return value_of(with_engine(lambda engine: engine.run(handle, with_volumes(), unit or "")))
    if unit is not None:
        raise UsageError("unit applies only to a table that is returned, which has a method write.")
    warn(with_engine(lambda engine: engine.write(handle, os.fspath(output), with_volumes(), overwrite)))
    return None


def _training(features: str, rounds: int | None, depth: int, background: int | None) -> core.TrainingOptions:
    # The step knows what each may be.
    given = [("features", "choice", features), ("rounds", "count", rounds), ("depth", "count", depth)]
    settings = settings_of([*given, ("background", "count", background)])
    translated(lambda: core.Recipe().then("train", settings))
    rounds, background = (None if own is None else int(own) for own in (rounds, background))
    return core.TrainingOptions(features == "paper", rounds, int(depth), background)


def segment(
    scan: VolumeLike,
    strokes: VolumeLike,
    *,
    steps: Sequence[str] = (),
    also: Mapping[str, VolumeLike] | None = None,
    features: Literal["default", "paper"] = "default",
    rounds: int | None = None,
    depth: int = 3,
    background: int | None = None,
) -> Volume:
    """Train a classifier on a few painted voxels, and label the whole scan.

    Parameters
    ----------
    strokes
        The class of each painted voxel, and 0 elsewhere.
    steps
        They run before the classifier.
    also
        Further contrasts of the same anatomy, by name.
    features, rounds, depth
        Boosted trees of that depth on features of several scales, or the paper's AdaBoost.
    background
        The class that becomes 0, or 0 for none. By default it is the one named Background, or else the lowest.
    """
    options, before = _training(features, rounds, depth, background), _recipe_of(steps)
    painted = core.PaintedVolume(handle_of(scan), handle_of(strokes), named_volumes(also or {}))
    return _value_as(Volume, with_engine(lambda engine: engine.segment(painted, options, before)))


def train(
    scans: VolumeLike | list[VolumeLike],
    strokes: VolumeLike | list[VolumeLike],
    *,
    steps: Sequence[str] = (),
    also: Mapping[str, VolumeLike] | list[Mapping[str, VolumeLike]] | None = None,
    features: Literal["default", "paper"] = "default",
    rounds: int | None = None,
    depth: int = 3,
    background: int | None = None,
) -> Model:
    """Train a model for other scans, which `classify` applies.

    It takes one scan, or lists with an entry for each. The parameters are those of `segment`.
    """

    def listed(given: Any) -> list[Any]:
        return list(given) if isinstance(given, list | tuple) else [given]

    lists = listed(scans), listed(strokes), listed(also) if also else [{}] * len(listed(scans))
    if len({len(own) for own in lists}) > 1:
        raise UsageError("Each scan needs its own strokes, and its own further volumes if there are any.")
    options, before = _training(features, rounds, depth, background), _recipe_of(steps)
    painted = [
        core.PaintedVolume(handle_of(scan), handle_of(own), named_volumes(further))
        for scan, own, further in zip(*lists, strict=True)
    ]
    return _value_as(Model, with_engine(lambda engine: engine.train(painted, options, before)))


def register(moving: VolumeLike, to: VolumeLike, *, transform: FilePath | None = None) -> Volume:
    """Register `moving` rigidly by mutual information, and return it on the grid of `to`.

    The result's `transform` is the matrix. With a file name for `transform`, that is also written in ITK's format.
    """
    handles = handle_of(moving), handle_of(to)
    registration = with_engine(lambda engine: engine.align(*handles))
    aligned = _value_as(Volume, registration.aligned)
    aligned.transform = np.array(registration.transform)
    if transform is not None:
        translated(lambda: core.write_transform(registration.transform, os.fspath(transform)))
    return aligned
