"""Whether the libraries that training needs are installed."""

import os
import sys
from importlib.util import find_spec

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr

_LIBRARIES = ("torch", "transformers", "accelerate", "onnx")


def can_train() -> bool:
    return all(map(find_spec, _LIBRARIES))


def how_to_get_training() -> str:
    if getattr(sys, "frozen", False):
        return tr("This edition only grades. To train a model, install Marutsuke's training edition.")
    return tr('Training needs the train extra. In Marutsuke\'s source folder, run: pip install ".[train]"')


def require_training() -> None:
    """Call before importing transformers, which reads these variables as it loads."""
    if not can_train():
        raise MarutsukeError(how_to_get_training())
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # It would warn at length of the heads that are new and the pooler that is dropped, both on purpose.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
