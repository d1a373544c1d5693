"""The commands for the list of models on this computer, and for carrying one to another."""

from pathlib import Path

import click

from marutsuke.language import tr
from marutsuke_app.cli.console import printable
from marutsuke_app.cli.options import PATH, output_option


@click.group(help=tr("List, export, import or remove trained models."), invoke_without_command=True)
@click.pass_context
def models(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        context.invoke(list_models)


@models.command("list", help=tr("List the models on this computer, with their folders."))
def list_models() -> None:
    from marutsuke.learning import library

    for model in library.list_models():
        click.echo("\t".join(map(printable, (model.name, str(model.folder), model.summary()))))


@models.command("export", help=tr("Pack a model, given by name or folder, into one file."))
@click.argument("model")
@output_option(".zip")
def export_model(model: str, output: Path) -> None:
    from marutsuke.learning import library

    library.export_model(Path(model) if Path(model).is_dir() else library.find_model(model).folder, output)


@models.command("import", help=tr("Add an exported file or a model's folder to the list."))
@click.argument("source", type=PATH)
def import_model(source: Path) -> None:
    from marutsuke.learning import library

    click.echo(printable(str(library.import_model(source).folder)))


@models.command("remove", help=tr("Delete a model from the list."))
@click.argument("name")
def remove_model(name: str) -> None:
    from marutsuke.learning import library

    library.remove_model(library.find_model(name))
