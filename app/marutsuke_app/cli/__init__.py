"""The command line. Commands import the library only when they run, so that the window starts at once."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke_app.cli import grading, training
from marutsuke_app.cli.console import printable
from marutsuke_app.display import has_display


@click.command(hidden=True)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def window(files: tuple[Path, ...]) -> None:
    if not has_display():
        raise MarutsukeError(tr("There is no display for the window. To grade here, use: marutsuke grade"))
    from marutsuke_app.window import run

    sys.exit(run(list(files)))


class _Program(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # A bare word is a mistyped command, which click reports with its nearest match.
        if Path(args[0]).suffix:
            return window.name, window, args
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MarutsukeError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(
    "marutsuke",
    cls=_Program,
    commands=[*grading.COMMANDS, *training.COMMANDS],
    help=tr("Grade Japanese short answers offline. With no command, open the window on the files."),
    invoke_without_command=True,
    subcommand_metavar="[FILE... | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="marutsuke", prog_name="Marutsuke", message="%(prog)s %(version)s")
@click.pass_context
def program(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        context.invoke(window, files=())


def main() -> None:
    # On Windows a redirected stream has the system's code page, which may have no Japanese.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # On Windows click expands patterns itself, and would take テスト[1].xlsx to mean テスト1.xlsx.
    has_wildcard = any("*" in word or "?" in word for word in sys.argv[1:])
    program(prog_name="marutsuke", windows_expand_args=has_wildcard)
