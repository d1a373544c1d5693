import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_user(monkeypatch, tmp_path_factory):
    """English messages, and settings and recovery folders that belong to this test alone."""
    monkeypatch.setenv("MARUTSUKE_LANGUAGE", "en")
    monkeypatch.setenv("MARUTSUKE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def public_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is absent")
    return folder
