"""What training did, and how the new model compares with the old."""

from dataclasses import dataclass
from pathlib import Path

from marutsuke.language import tr
from marutsuke.learning.comparison import Figures
from marutsuke.learning.workspace import read_json

REPORT = "training.json"
_FEW_QUESTIONS = 10


@dataclass(frozen=True)
class TrainingReport:
    """Kept beside the model. It holds no text of the teacher's or the students'."""

    trained_answers: int
    jglue_pairs: int
    too_long: int  # left out, rather than learned from their first part
    test_answers: int
    test_questions: int
    old: Figures
    new: Figures

    @classmethod
    def read(cls, folder: Path) -> "TrainingReport":
        fields = read_json(folder / REPORT)
        return cls(**fields | {name: Figures(*map(float, fields[name])) for name in ("old", "new")})

    @property
    def is_better(self) -> bool:
        return self.new.beats(self.old)

    def verdict(self) -> str:
        if self.is_better:
            return tr("The new model is better on the held-out questions.")
        return tr("The new model is not better on the held-out questions. Keep the old one.")

    def summary(self) -> str:
        return tr(
            "Learned {count} answers. Held-out accuracy {new:.0%}, against {old:.0%} before.",
            count=self.trained_answers,
            new=self.new.accuracy,
            old=self.old.accuracy,
        )

    def details(self) -> list[str]:
        lines = [
            tr("Accuracy: old {old:.1%}, new {new:.1%}", old=self.old.accuracy, new=self.new.accuracy),
            tr("AUC: old {old:.3f}, new {new:.3f}", old=self.old.auc, new=self.new.auc),
            tr(
                "Answers learned: {trained}. Held out: {answers} (questions: {questions}).",
                trained=self.trained_answers,
                answers=self.test_answers,
                questions=self.test_questions,
            ),
        ]
        if self.jglue_pairs:
            lines.append(tr("JGLUE pairs learned first: {count}", count=self.jglue_pairs))
        if self.too_long:
            lines.append(tr("Left out as too long for the model: {count}", count=self.too_long))
        if self.test_questions < _FEW_QUESTIONS:
            lines.append(tr("With so few questions held out, a small difference may be chance."))
        return lines
