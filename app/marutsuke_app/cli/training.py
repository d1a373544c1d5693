"""The commands that train and compare models: train, pretrain, terms, experiment and models."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke_app.cli.console import note, printable
from marutsuke_app.cli.models import models
from marutsuke_app.cli.options import PATH, Inputs, reads_answers

if TYPE_CHECKING:
    from marutsuke.learning.schedule import Status

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_AUGMENTS = ("none", "jsts", "jnli")
_LINES_A_STAGE = 10


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_run_options = _together(
    click.option(
        "-o",
        "--output",
        required=True,
        type=PATH,
        metavar="DIR",
        help=tr("The folder to write. Run the same command again to resume."),
    ),
    click.option(
        "--base", metavar="NAME_OR_DIR", help=tr("The model to start from. Default: the bundled model.")
    ),
    click.option("--epochs", type=float, metavar="N", help=tr("Passes over the data.")),
    click.option("--learning-rate", type=float, metavar="RATE", help=tr("In place of the default rate.")),
    click.option("--batch-size", type=int, metavar="N", help=tr("In place of the default batch size.")),
    click.option(
        "--seed",
        type=click.IntRange(0, 2**31),
        default=0,
        metavar="N",
        help=tr("The seed for random numbers."),
    ),
)
_recipe_options = _together(
    click.option(
        "--preset",
        type=click.Choice(["default", "paper"]),
        default="default",
        help=tr("paper: the paper's SGD, rates, 8 epochs and Tohoku BERT."),
    ),
    click.option("--jglue", type=PATH, metavar="DIR", help=tr("A folder that holds JGLUE.")),
    click.option("--download-jglue", is_flag=True, help=tr("Download JGLUE from its repository if needed.")),
    click.option("--jglue-pairs", type=int, metavar="N", help=tr("Use only this many of JGLUE's pairs.")),
    click.option("--drop-neutral", is_flag=True, help=tr("Leave out JNLI's neutral pairs.")),
    click.option("--swap", is_flag=True, help=tr("Take JGLUE's second sentence for the model answer.")),
)
_corpus_option = click.option(
    "--corpus",
    multiple=True,
    type=PATH,
    metavar="CORPUS",
    help=tr("The subject's text, for DS-MLM. Repeatable."),
)
_general_options = _together(
    click.option(
        "--general",
        multiple=True,
        type=PATH,
        metavar="CORPUS",
        help=tr("General text, whose words are not terms. Default: the bundled word lists."),
    ),
    click.option(
        "--ratio", type=float, metavar="R", help=tr("Terms are words R times as frequent as in general text.")
    ),
)
_reads_corpus = _together(
    click.argument("corpus", nargs=-1, required=True, type=PATH, metavar="CORPUS..."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="COLUMN",
        help=tr("The spreadsheet column with the text, by header or letter. Repeatable."),
    ),
    _general_options,
)


@click.command(help=tr("Train a model on the marks in graded files, and compare it with the old one."))
@reads_answers
@_run_options
@click.option(
    "--augment", type=click.Choice(_AUGMENTS), default="none", help=tr("Learn this part of JGLUE first.")
)
@_recipe_options
@_corpus_option
@click.option(
    "--compare-with",
    type=PATH,
    metavar="DIR",
    help=tr("The old model. Default: the one started from, else the bundled one."),
)
def train(inputs: Inputs, output: Path, **settings: Any) -> None:
    import marutsuke

    report = marutsuke.train(
        inputs.files, output, key=inputs.key, mapping=inputs.mapping, on_status=_show, **settings
    )
    _conclude("\n".join([*report.details(), report.verdict()]), output)


@click.command(help=tr("Teach a model a subject's words, from text files, folders or spreadsheets."))
@_reads_corpus
@_run_options
@click.option(
    "--masking",
    type=click.Choice(["mlm", "domain", "ds-mlm"]),
    default="ds-mlm",
    help=tr("Mask 15% of all tokens, 15% of the terms, or 15% of all and every term."),
)
@click.option("--add-terms", type=int, metavar="N", help=tr("Add the N commonest terms to the vocabulary."))
def pretrain(corpus: tuple[Path, ...], output: Path, **settings: Any) -> None:
    import marutsuke

    report = marutsuke.pretrain(corpus, output, on_status=_show, **settings)
    _conclude(f"{report.describe_terms()}\n\n{report.markdown()}\n", output)


@click.command(help=tr("List the domain terms that pretraining would mask, with their counts."))
@_reads_corpus
def terms(corpus: tuple[Path, ...], **settings: Any) -> None:
    from marutsuke.learning.terms import domain_terms, require_terms

    found = domain_terms(corpus, **settings)
    require_terms(found)
    click.echo("\n".join(f"{term}\t{count}" for term, count in found.items()))


@click.command(help=tr("Compare JGLUE's recipes by cross-validation or, with --corpus, DS-MLM's maskings."))
@reads_answers
@_run_options
@click.option(
    "--augment",
    "augments",
    type=click.Choice(_AUGMENTS),
    multiple=True,
    help=tr("A recipe to compare. Repeatable. Default: all three."),
)
@_recipe_options
@click.option("--repeats", type=int, default=3, metavar="N", help=tr("How many seeds to run."))
@click.option("--search", is_flag=True, help=tr("Choose rates and batch sizes by the paper's grid search."))
@click.option(
    "--grid-rate",
    "drill_rates",
    type=float,
    multiple=True,
    metavar="RATE",
    help=tr("A rate to try on the graded answers. Repeatable."),
)
@click.option(
    "--grid-jglue-rate",
    "jglue_rates",
    type=float,
    multiple=True,
    metavar="RATE",
    help=tr("A rate to try on JGLUE. Repeatable."),
)
@click.option(
    "--grid-batch-size",
    "batch_sizes",
    type=int,
    multiple=True,
    metavar="N",
    help=tr("A batch size to try. Repeatable."),
)
@_corpus_option
@_general_options
@click.option("--pretrain-epochs", type=float, metavar="N", help=tr("Passes over the subject's text."))
def experiment(inputs: Inputs, output: Path, **options: Any) -> None:
    def take(*names: str) -> dict[str, Any]:
        return {
            name: value
            for name in names
            if (value := options.pop(name)) not in (None, ()) and value is not False
        }

    for_recipes = take("augments", "search", "drill_rates", "jglue_rates", "batch_sizes")
    for_maskings = take("corpus", "general", "ratio", "pretrain_epochs")
    if for_maskings and (for_recipes or "corpus" not in for_maskings):
        raise MarutsukeError(
            tr(
                "--general, --ratio and --pretrain-epochs need --corpus, which does not go with --augment "
                "or a grid search."
            )
        )
    options |= {"key": inputs.key, "mapping": inputs.mapping, "on_status": _show}
    compare = _compare_maskings if for_maskings else _compare_recipes
    _conclude(f"{compare(inputs.files, output, options, **for_recipes, **for_maskings)}\n", output)


COMMANDS: list[click.Command] = [train, pretrain, terms, experiment, models]


def _compare_recipes(
    files: tuple[Path, ...],
    output: Path,
    options: dict[str, Any],
    augments: tuple[str, ...] = _AUGMENTS,
    search: bool = False,
    **points: Any,
) -> str:
    from dataclasses import replace

    from marutsuke import compare_recipes
    from marutsuke.learning.grid_search import Grid

    grid = replace(Grid.for_preset(options["preset"]), **points) if search or points else None
    report = compare_recipes(files, output, augments=augments, grid=grid, **options)
    if _is_main_process():
        from marutsuke_app.roc_image import write_roc

        write_roc(report.curves, output / "roc.png")
    return report.markdown()


def _compare_maskings(
    files: tuple[Path, ...],
    output: Path,
    options: dict[str, Any],
    ratio: float | None = None,
    pretrain_epochs: float | None = None,
    **corpora: Any,
) -> str:
    from marutsuke import compare_maskings

    pretraining = {"ratio": ratio, "epochs": pretrain_epochs}
    return compare_maskings(files, output, pretraining=pretraining, **corpora, **options).markdown()


def _is_main_process() -> bool:
    """`accelerate launch` numbers its processes in this variable."""
    return os.environ.get("RANK", "0") == "0"


def _show(status: "Status") -> None:
    if status.progress is None:
        if _is_main_process():
            note(status.stage)
        return
    step, steps, loss = status.progress
    line = tr("  step {step} of {steps}, loss {loss:.3f}", step=step, steps=steps, loss=loss)
    line = f"{line}  {status.time_left() if step < steps else ''}".rstrip()
    if sys.stderr.isatty():
        click.echo(f"\r{line}\x1b[K", err=True, nl=step == steps)
    elif step == steps or step % max(1, steps // _LINES_A_STAGE) == 0:
        note(line)


def _conclude(text: str, output: Path) -> None:
    if _is_main_process():
        click.echo(printable(f"{text}\n{tr('Wrote {folder}', folder=output)}"))
