"""The options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr

if TYPE_CHECKING:
    from marutsuke.sheets import Mapping, Role

# The library words its own message for a file that is missing or locked.
PATH = click.Path(path_type=Path, readable=False)


class Inputs(NamedTuple):
    files: tuple[Path, ...]
    key: Path | None
    mapping: "Mapping"


def reads_answers(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE..., --key and the mapping options, and hands them to the command as `inputs`."""

    @click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
    @click.option("--key", type=PATH, metavar="FILE", help=tr("A file that holds the model answers."))
    @click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="COLUMN=ROLE",
        help=tr("What a column holds, by its header or letter: C=answer, 番号=student. Repeatable."),
    )
    @click.option(
        "--header-row",
        type=click.IntRange(0),
        metavar="N",
        help=tr("The row with the headers; 0 if there is none."),
    )
    @click.option(
        "--sheet",
        "sheets",
        multiple=True,
        metavar="NAME",
        help=tr("Read answers from this sheet. Repeatable."),
    )
    @wraps(command)
    def with_inputs(
        files: tuple[Path, ...],
        key: Path | None,
        columns: tuple[str, ...],
        header_row: int | None,
        sheets: tuple[str, ...],
        **options: Any,
    ) -> None:
        from marutsuke.sheets import Mapping

        mapping = Mapping(dict(map(_column_and_role, columns)), header_row, sheets)
        command(inputs=Inputs(files, key, mapping), **options)

    return with_inputs


def output_option(endings: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    words = tr("The file to write: {endings}.", endings=endings)
    return click.option("-o", "--output", required=True, type=PATH, metavar="FILE", help=words)


model_option = click.option(
    "--model", type=PATH, metavar="DIR", help=tr("A trained model's folder, in place of the bundled model.")
)
threshold_option = click.option(
    "--threshold", type=float, metavar="T", help=tr("Pass answers at this probability or more. Default: 0.5.")
)


def _column_and_role(text: str) -> tuple[str, "Role"]:
    from marutsuke.sheets.columns import RESULT_ROLES, Role, role_of

    column, _, word = text.rpartition("=")
    roles = {role.value: role for role in Role if role not in RESULT_ROLES}
    role = roles.get(word) or role_of(word)
    if not column or role is None:
        raise MarutsukeError(
            tr(
                "--column {text} was not understood. Write COLUMN=ROLE, where ROLE is one of: {roles}",
                text=text,
                roles=", ".join(roles),
            )
        )
    return column, role
