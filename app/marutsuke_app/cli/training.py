"""The commands that train and compare models."""

import click

COMMANDS: list[click.Command] = []
