"""What to train on: graded files, and optionally JGLUE and the subject's text."""

from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from marutsuke.exam.store import SUFFIX
from marutsuke.language import tr
from marutsuke.learning.corpus import CORPUS_EXTENSIONS
from marutsuke.learning.terms import describe_terms, domain_terms, require_terms
from marutsuke.sheets import EXTENSIONS
from marutsuke_app.window.background import Job
from marutsuke_app.window.training.errors import explain
from marutsuke_app.window.training.path_list import PathList, choose_folder
from marutsuke_app.window.widgets import (
    Card,
    button,
    column,
    files_in,
    holder,
    label,
    row,
    show_text,
    without_wheel,
)


class Choices(NamedTuple):
    """Plain JSON, so that a stopped training can be taken up another day."""

    use_open_test: bool
    files: list[str]
    settings: dict[str, Any]  # for `train`


class TrainingForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._finding_terms: Job | None = None
        self._jglue_folder = ""
        self.use_open_test = QCheckBox(tr("Use my marks on the test that is open"))
        self.use_open_test.setChecked(True)
        self.files = PathList(tr("Graded files"), (*EXTENSIONS, SUFFIX))
        self.corpus = PathList(tr("The subject's text"), CORPUS_EXTENSIONS, takes_folders=True)
        self.terms = label(role="muted")
        self.terms.hide()
        self.augment = _combo(
            tr("Sentence pairs (JGLUE)"),
            {"none": tr("Do not use"), "jsts": tr("JSTS: similar sentences"), "jnli": tr("JNLI: inference")},
        )
        self.download = QCheckBox(tr("Download it from the internet if needed"))
        self._folder_name = label(role="muted")
        self._jglue = holder(
            column(
                row(button(tr("JGLUE's folder…"), self._choose_jglue), self._folder_name, None), self.download
            )
        )
        self.preset = _combo(tr("Method"), {"default": tr("Standard"), "paper": tr("As in the paper")})
        self.base = QLineEdit(placeholderText=tr("A folder or a hub name; empty for the method's own"))
        self.epochs = without_wheel(QSpinBox(maximum=100))
        self.epochs.setSpecialValueText(tr("Standard"))
        self._lay_out()
        self.setAcceptDrops(True)
        self.corpus.changed.connect(self._find_terms)
        for signal in (
            *(self.files.changed, self.corpus.changed, self.use_open_test.toggled, self.download.toggled),
            *(self.augment.currentIndexChanged, self.preset.currentIndexChanged),
            *(self.base.textChanged, self.epochs.valueChanged),
        ):
            signal.connect(self._notice_change)
        self._notice_change()

    def choices(self) -> Choices:
        settings = {
            "corpus": self.corpus.paths(),
            "augment": self.augment.currentData(),
            "jglue": self._jglue_folder or None,
            "download_jglue": self.download.isChecked(),
            "preset": self.preset.currentData(),
            "base": self.base.text().strip().strip('"') or None,  # Explorer's "Copy as path" adds quotes
            "epochs": self.epochs.value() or None,
        }
        return Choices(self.use_open_test.isChecked(), self.files.paths(), settings)

    def restore(self, choices: Choices) -> None:
        settings = choices.settings
        self._jglue_folder = settings["jglue"] or ""
        self.use_open_test.setChecked(choices.use_open_test)
        self.files.add(choices.files)
        self.corpus.add(settings["corpus"])
        self.augment.setCurrentIndex(self.augment.findData(settings["augment"]))
        self.download.setChecked(settings["download_jglue"])
        self.preset.setCurrentIndex(self.preset.findData(settings["preset"]))
        self.base.setText(settings["base"] or "")
        self.epochs.setValue(settings["epochs"] or 0)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the file
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        """A file is the subject's text if it lands on that card, and a graded file anywhere else."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        is_text = self._text_card.geometry().contains(event.position().toPoint())
        (self.corpus if is_text else self.files).add(files_in(event.mimeData()))

    def _lay_out(self) -> None:
        fields = QFormLayout()
        fields.setContentsMargins(0, 0, 0, 0)
        fields.addRow(tr("Method"), self.preset)
        fields.addRow(tr("Model to start from"), self.base)
        fields.addRow(tr("Epochs"), self.epochs)
        advanced = holder(fields)
        advanced.hide()
        show_advanced = QCheckBox(tr("Show advanced settings"))
        show_advanced.toggled.connect(advanced.setVisible)
        marks = column(
            label(tr("Graded files"), "heading"),
            label(
                tr("Only your own marks are learned. Some questions are held out to test the result."),
                "muted",
            ),
            self.use_open_test,
            self.files,
        )
        text = column(
            label(tr("The subject's text (optional)"), "heading"),
            label(tr("The model learns its terms first, from notes or handouts saved as text."), "muted"),
            self.corpus,
            self.terms,
        )
        pairs = column(
            label(tr("Sentence pairs (JGLUE, optional)"), "heading"),
            label(tr("Public data for practice in comparing two sentences. It takes longer."), "muted"),
            row(self.augment, None),
            self._jglue,
        )
        self._text_card = Card(text)
        self.setLayout(column(Card(marks), self._text_card, Card(pairs), show_advanced, advanced))

    def _notice_change(self) -> None:
        self._jglue.setVisible(self.augment.currentData() != "none")
        self._folder_name.setText(Path(self._jglue_folder).name)
        self.changed.emit()

    def _choose_jglue(self) -> None:
        self._jglue_folder = choose_folder(self, "JGLUE") or self._jglue_folder
        self._notice_change()

    def _find_terms(self) -> None:
        def describe() -> list[str]:
            terms = domain_terms(paths)
            require_terms(terms)
            return [describe_terms(terms)]

        def report(error: Exception | None) -> None:
            if error:
                show_text(self.terms, explain(error))

        if self._finding_terms:
            self._finding_terms.cancel()
        paths = self.corpus.paths()
        show_text(self.terms, tr("Looking for terms…") if paths else "")
        if paths:
            self._finding_terms = Job(self, describe, self.terms.setText, report)


def _combo(name: str, texts: dict[str, str]) -> QComboBox:
    combo = without_wheel(QComboBox())
    combo.setAccessibleName(name)
    for value, text in texts.items():
        combo.addItem(text, value)
    return combo
