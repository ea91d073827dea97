"""Writes a function for each step of the engine, with its stub, into the package whose folder is given.

The build runs it with the compiled module on the path, so a new step needs no Python.
"""

import importlib
import keyword
import sys
import textwrap
from pathlib import Path
from typing import Any

HEAD = '''"""One function for each step. The build has written this file from the steps' descriptions."""

from collections.abc import Mapping, Sequence
from typing import Literal

from numpy.typing import DTypeLike

from ._results import Model, Surfaces, Table
from ._settings import Interval, Length
from ._volume import FilePath, Volume, VolumeLike
'''
ANNOTATIONS = {
    "length": "Length",
    "lengths": "Length | Sequence[Length]",
    "number": "float",
    "count": "int",
    "numbers": "float | Sequence[float]",
    "level": "float",
    "interval": "Interval",
    "name": "VolumeLike",
    "names": "Mapping[str, VolumeLike]",
}
# Training has a function of its own, which takes several scans.
RESULTS = {"volume": "Volume", "table": "Table", "surfaces": "Surfaces"}


def identifier(name: str) -> str:
    name = name.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


def annotation_and_default(parameter: Any) -> tuple[str, str]:
    initial: str = parameter.initial
    if set(parameter.choices) == {"true", "false"}:
        return "bool", initial.capitalize()
    if parameter.choices:
        literals = {word: word if word.isdigit() else f'"{word}"' for word in parameter.choices}
        choices = "DTypeLike" if "uint8" in literals else f"Literal[{', '.join(literals.values())}]"
        return choices, literals[initial]
    if parameter.type == "file":
        annotation = "VolumeLike" if parameter.takes_volume else "Model | FilePath"
    else:
        annotation = ANNOTATIONS[parameter.type]
    if not initial:
        return f"{annotation} | None", "None"
    return annotation, f"({initial.replace('+', ', ')},)" if parameter.type == "lengths" else initial


def docstring(step: Any) -> str:
    def paragraph(text: str, indent: int = 4) -> str:
        return textwrap.fill(text, 110, initial_indent=" " * indent, subsequent_indent=" " * indent)

    lines = [paragraph(f"{step.summary}."), ""]
    lines += [paragraph(f"On a mask: {step.on_masks}."), paragraph(f"On labels: {step.on_labels}."), ""]
    lines += ["    Parameters", "    ----------", "    volume", "        A Volume, an array [z, y, x], or a file."]
    for parameter in step.parameters:
        has_range = parameter.type in ("length", "number", "count")
        text = f"{parameter.help}. It takes {parameter.accepts}." if has_range else f"{parameter.help}."
        lines += [f"    {identifier(parameter.name)}", paragraph(text, 8)]
    if step.gives.name == "table":
        lines += ["    unit", "        Of the lengths in the table."]
    text = "\n".join(lines).strip().replace("\\", "\\\\").replace('"', '\\"')
    return f'    """{text}\n    """\n'


def signature(step: Any) -> str:
    arguments = ["volume: VolumeLike"]
    arguments += ["{}: {} = {}".format(identifier(own.name), *annotation_and_default(own)) for own in step.parameters]
    if step.gives.name == "table":
        arguments += ["*", 'unit: Literal["mm", "um"] | None = None']
    listed = "".join(f"    {argument},\n" for argument in arguments)
    return f"\n\ndef {identifier(step.name)}(\n{listed}) -> {RESULTS[step.gives.name]}:\n{docstring(step)}"


def body(step: Any) -> str:
    settings = "".join(f'("{own.name}", "{own.type}", {identifier(own.name)}), ' for own in step.parameters)
    unit = ", unit" if step.gives.name == "table" else ""
    return f'    return apply_step({RESULTS[step.gives.name]}, "{step.name}", volume, ({settings}){unit})\n'


def main() -> None:
    package = Path(sys.argv[1])
    steps = [step for step in importlib.import_module("_core").steps() if step.gives.name in RESULTS]
    names = f"\n__all__ = {[identifier(step.name) for step in steps]}\n"
    functions = "".join(signature(step) + body(step) for step in steps)
    (package / "_steps.py").write_text(f"{HEAD}from ._workflows import apply_step\n{names}{functions}", "utf-8")
    (package / "_steps.pyi").write_text(HEAD + names + "".join(map(signature, steps)), "utf-8")


if __name__ == "__main__":
    main()
