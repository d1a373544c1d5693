"""The files that ship with Marutsuke: the model, samples, translations and icons."""

from pathlib import Path

ROOT = Path(__file__).parent
MODEL = ROOT / "model"
SAMPLES = ROOT / "samples"
TRANSLATIONS = ROOT / "translations"
GENERAL_WORDS = ROOT / "general-words"
ICONS = ROOT / "icons"
