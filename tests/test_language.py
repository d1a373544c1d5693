import ast
import json
from pathlib import Path
from string import Formatter

from marutsuke.language import tr
from marutsuke_resources import TRANSLATIONS

ROOT = Path(__file__).parents[1]


def catalogue():
    return [
        entry
        for path in (TRANSLATIONS / "ja").glob("*.json")
        for entry in json.loads(path.read_text(encoding="utf-8")).items()
    ]


def messages():
    for path in [*(ROOT / "core").rglob("*.py"), *(ROOT / "app").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno} is not a literal"
                yield node.args[0].value


def placeholders(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name}


def test_catalogues_hold_exactly_the_messages_in_use():
    assert set(messages()) == set(dict(catalogue()))


def test_no_message_has_two_translations():
    merged = dict(catalogue())
    assert [english for english, japanese in catalogue() if merged[english] != japanese] == []


def test_translations_keep_their_placeholders():
    assert [
        english for english, japanese in catalogue() if placeholders(english) != placeholders(japanese)
    ] == []


def test_values_are_never_read_as_placeholders():
    assert tr("<{name}>", name="{other}") == "<{other}>"
