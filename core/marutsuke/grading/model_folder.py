"""A trained model on disk: ONNX stages, a tokenizer, the heads and a manifest. No pickle, no code."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from marutsuke.errors import MarutsukeError
from marutsuke.grading.encoding import InputFormat
from marutsuke.language import tr

FORMAT = 1
MANIFEST = "marutsuke.json"
TOKENIZER = "tokenizer.json"
ENCODER_CONFIG = "config.json"
HEADS = "heads.npz"
TOP_LAYERS = 4


def stage_file(number: int) -> str:
    return f"stage-{number}.onnx"


def script_of(text: str) -> str:
    """Japanese and English are calibrated apart, because the model learned them from different data."""
    return "japanese" if any("぀" <= letter <= "鿿" for letter in text) else "latin"


@dataclass
class Manifest:
    identity: str  # a digest of the weights
    input_format: InputFormat
    depths: list[int]  # the layer at which each stage ends
    # By script, a slope and an intercept for each stage's log-odds. Absent, they stand as they are.
    calibration: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    # Calibrated log-odds this far from zero end the scoring at that stage.
    exit_margins: list[float] = field(default_factory=list)
    reference_curve: dict[str, Any] | None = None

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if fields.pop("format") > FORMAT:
                raise MarutsukeError(
                    tr("The model in {folder} needs a newer Marutsuke. Please update.", folder=folder)
                )
            return cls(**fields | {"input_format": InputFormat(**fields["input_format"])})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise unreadable_model(folder) from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(
            json.dumps({"format": FORMAT, **asdict(self)}) + "\n", encoding="utf-8"
        )

    def files(self) -> list[str]:
        return [MANIFEST, TOKENIZER, ENCODER_CONFIG, HEADS, *map(stage_file, range(len(self.depths)))]


def unreadable_model(folder: Path) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "{folder} does not hold a whole Marutsuke model. Choose the folder that training wrote.",
            folder=folder,
        )
    )
