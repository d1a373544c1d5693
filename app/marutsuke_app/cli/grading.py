"""The commands that grade: grade, evaluate, slips and template."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke_app.cli.console import note, printable, show_progress
from marutsuke_app.cli.options import (
    PATH,
    Inputs,
    model_option,
    output_option,
    reads_answers,
    threshold_option,
)

if TYPE_CHECKING:
    from marutsuke.exam import Exam


@click.command(help=tr("Grade the answers and write the results."))
@reads_answers
@threshold_option
@model_option
@click.option("--ignore-marks", is_flag=True, help=tr("Grade afresh, even where 正誤 holds a mark."))
@output_option(".xlsx, .csv, .jsonl")
def grade(
    inputs: Inputs, threshold: float | None, model: Path | None, ignore_marks: bool, output: Path
) -> None:
    from marutsuke.exam.export import EXTENSIONS

    _check_output(output, EXTENSIONS)
    exam = _graded(inputs, threshold, model, ignore_marks)
    exam.export(output)
    _report(exam, output)


@click.command(help=tr("Compare the automatic grades with the marks in 正誤."))
@reads_answers
@threshold_option
@model_option
@click.option("--roc", type=PATH, metavar="FILE", help=tr("Draw the ROC curve to this .png file."))
@click.option("--json", "as_json", is_flag=True, help=tr("Print the figures as JSON."))
def evaluate(
    inputs: Inputs, threshold: float | None, model: Path | None, roc: Path | None, as_json: bool
) -> None:
    if roc:
        _check_output(roc, (".png",))
    exam = _graded(inputs, threshold, model, ignore_marks=True, needs_marks=True)
    agreement = exam.agreement()
    confusion = agreement.confusion(exam.threshold)
    auc = agreement.curve.auc if agreement.has_both_classes else None
    if as_json:
        shares = {"accuracy": confusion.accuracy, "auc": auc, "macro_f1": confusion.macro_f1}
        counts = {"answers": agreement.marks, "threshold": exam.threshold}
        click.echo(json.dumps(counts | shares | confusion._asdict()))
    else:
        lines = [
            tr("Marked answers: {count}", count=agreement.marks),
            tr("Threshold: {value:g}", value=exam.threshold),
            tr("Accuracy: {value:.4f}", value=confusion.accuracy),
            tr("AUC: none, as it needs both ○ and × marks") if auc is None else f"AUC: {auc:.4f}",
            f"Macro-F1: {confusion.macro_f1:.4f}",
            tr("Right, passed: {count}", count=confusion.true_pass),
            tr("Right, failed: {count}", count=confusion.false_fail),
            tr("Wrong, passed: {count}", count=confusion.false_pass),
            tr("Wrong, failed: {count}", count=confusion.true_fail),
        ]
        click.echo("\n".join(lines))
    if roc:
        if auc is None:
            raise MarutsukeError(tr("No ROC curve was drawn: it needs both ○ and × marks in 正誤."))
        from marutsuke_app.roc_image import write_roc

        curves = {"Marutsuke": agreement.curve}
        if agreement.verdict_curve.auc != auc:  # the verdicts' point lies on this one
            curves["With the rules' verdicts fixed"] = agreement.verdict_curve
        write_roc(curves, roc, confusion)


@click.command(help=tr("Write a PDF with a result slip (個票) for each student."))
@reads_answers
@threshold_option
@model_option
@output_option(".pdf")
def slips(inputs: Inputs, threshold: float | None, model: Path | None, output: Path) -> None:
    from marutsuke_app.slips import write_slips

    _check_output(output, (".pdf",))
    exam = _graded(inputs, threshold, model, ignore_marks=False)
    write_slips(exam, output)
    _report(exam, output)


@click.command(help=tr("Write an empty sheet to type answers into."))
@click.option(
    "--questions",
    type=click.IntRange(1, 500),
    metavar="N",
    help=tr("A row for each student, with this many questions. Without it, a row for each answer."),
)
@output_option(".xlsx, .csv")
def template(questions: int | None, output: Path) -> None:
    from marutsuke.sheets import write_template

    if output.exists():  # it may be the last template, filled in
        raise MarutsukeError(tr("{file} already exists. Choose another name.", file=output))
    write_template(output, questions)


COMMANDS = [grade, evaluate, slips, template]


def _check_output(path: Path, extensions: tuple[str, ...]) -> None:
    """Before grading, which can take minutes."""
    from marutsuke.sheets.writing import check_extension

    check_extension(path, extensions)
    if not path.parent.is_dir():
        raise MarutsukeError(
            tr("There is no folder {folder}. Create it, or choose another.", folder=path.parent)
        )


def _graded(
    inputs: Inputs, threshold: float | None, model: Path | None, ignore_marks: bool, needs_marks: bool = False
) -> "Exam":
    from marutsuke.exam import load

    exam = load(inputs.files, inputs.key, model=model, mapping=inputs.mapping)
    exam.close()  # so that one command's options do not change a saved grading
    if ignore_marks:
        exam.set_ignore_marks(True)
    if threshold is not None:
        exam.set_threshold(threshold)
    exam.require_keys()
    if needs_marks and not exam.has_marks:
        raise MarutsukeError(tr("There are no marks to compare with. Put ○ or × in a 正誤 column."))
    for sentence in exam.reading.notes:
        note(sentence)
    for question in exam.questions:
        for warning in question.key.warnings():
            note(f"{question.id}: {warning}")
    show_progress(tr("Grading"), exam.grade_in_steps())
    return exam


def _report(exam: "Exam", output: Path) -> None:
    counts: Counter[str] = Counter()
    for row in exam.rows():
        counts.update(answers=not row.absent, unconfirmed=not row.confirmed, doubtful=row.needs_review)
    message = tr(
        "Wrote {file}. Answers: {answers}, unconfirmed: {unconfirmed}, flagged 要確認: {doubtful}.",
        file=output,
        **counts,
    )
    click.echo(printable(message))
