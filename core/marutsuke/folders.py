"""Where Marutsuke keeps what the user did not choose a place for."""

import os
import uuid
from pathlib import Path

from platformdirs import user_data_path


def user_folder(name: str = "") -> Path:
    """A folder under MARUTSUKE_HOME, or under the platform's own place for a user's data."""
    home = Path(os.environ.get("MARUTSUKE_HOME") or user_data_path("marutsuke", appauthor=False))
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = home / name
    folder.mkdir(exist_ok=True)
    return folder


def new_draft(folder: Path) -> Path:
    """A new, empty file that only its owner can read."""
    # Not tempfile: on Windows it tries two billion names in a folder that denies writing.
    draft = folder / f".marutsuke-{uuid.uuid4().hex[:12]}.tmp"
    draft.touch(mode=0o600, exist_ok=False)
    return draft
