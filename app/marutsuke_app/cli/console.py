"""Notes and progress. They go to stderr, so that stdout holds only a command's result."""

import re
import sys
from collections.abc import Iterable

import click

_STEPS = 1000


def printable(text: str) -> str:
    """A message can quote a cell, whose control characters must not drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def show_progress(label: str, fractions: Iterable[float]) -> None:
    """Run `fractions` to its end, behind a bar on a terminal and after the label alone elsewhere."""
    with click.progressbar(length=_STEPS, label=label, file=sys.stderr) as bar:
        for fraction in fractions:
            bar.update(max(int(fraction * _STEPS) - bar.pos, 0))
