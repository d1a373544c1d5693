"""Messages in the user's language. The source is English; Japanese comes from the catalogues."""

import json
import locale
import os
from functools import cache

from marutsuke_resources import TRANSLATIONS

LANGUAGES = ("ja", "en")
LANGUAGE_VARIABLE = "MARUTSUKE_LANGUAGE"


def language() -> str:
    """The chosen language, else English under an English or other foreign locale, else Japanese."""
    chosen = os.environ.get(LANGUAGE_VARIABLE)
    return chosen if chosen in LANGUAGES else _system_language()


def set_language(code: str) -> None:
    # Kept in the environment so that child processes speak it too.
    os.environ[LANGUAGE_VARIABLE] = code


def tr(message: str, /, **values: object) -> str:
    """Translate a literal message, then fill its {placeholders}."""
    if language() == "ja":
        message = _japanese().get(message, message)
    return message.format(**values)


@cache
def _system_language() -> str:
    # Windows spells the locale "Japanese_Japan", the others "ja_JP".
    name = os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.getlocale()[0] or "C"
    return "ja" if name.lower().startswith(("ja", "c.", "posix")) or name == "C" else "en"


@cache
def _japanese() -> dict[str, str]:
    catalogue: dict[str, str] = {}
    for path in sorted((TRANSLATIONS / "ja").glob("*.json")):
        catalogue |= json.loads(path.read_text(encoding="utf-8"))
    return catalogue
