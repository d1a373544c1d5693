"""The models on this computer: use one, carry it to another computer, or remove it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from marutsuke.language import tr
from marutsuke.learning import library
from marutsuke.learning.library import Model
from marutsuke_app.window import dialogs
from marutsuke_app.window.background import Job
from marutsuke_app.window.preferences import last_folder, preference
from marutsuke_app.window.training.errors import explain
from marutsuke_app.window.training.path_list import quiet_list
from marutsuke_app.window.widgets import Card, Flow, button, column, label, show_text
from marutsuke_resources import MODEL


def model_in_use() -> Path:
    return Path(preference("model") or MODEL)


class ModelList(Card):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._models: list[Model] = []
        self._busy = False
        # The window loads a chosen model in the background, and it is in use only if that succeeds.
        self._awaiting_switch = QTimer(self, interval=200)
        self._awaiting_switch.timeout.connect(self._notice_switch)
        self.list = quiet_list(tr("Models on this computer"))
        self.list.setWordWrap(True)
        self.list.currentRowChanged.connect(self._enable_buttons)
        self.use_button = button(tr("Use this model"), lambda: self.choose(self._selected()))
        self.export_button = button(tr("Export the model…"), self._export)
        self.import_button = button(tr("Import a model…"), self._import)
        self.remove_button = button(tr("Delete the model"), self._remove)
        self.message = label()
        self.message.hide()
        buttons = Flow(self.use_button, self.export_button, self.import_button, self.remove_button)
        layout = column(label(self.list.accessibleName(), "heading"), self.list, buttons, self.message)
        layout.setStretchFactor(self.list, 1)
        self.fill(layout)
        self.refresh()

    def refresh(self, select: Path | None = None) -> None:
        in_use = self._in_use = model_in_use()
        select = select or (self._selected().folder if self._models else in_use)
        self.list.clear()
        self._models = library.list_models()
        for model in self._models:
            name = tr("The bundled model") if model.is_bundled else model.name
            title = tr("{name} (in use)", name=name) if model.folder == in_use else name
            self.list.addItem(f"{title}\n{model.summary()}".strip())
        folders = [model.folder for model in self._models]
        self.list.setCurrentRow(folders.index(select) if select in folders else 0)

    def choose(self, model: Model) -> None:
        self.chosen.emit(None if model.is_bundled else model.folder)
        self.refresh(model.folder)
        self._awaiting_switch.start()

    def _notice_switch(self) -> None:
        if model_in_use() != self._in_use:
            self._awaiting_switch.stop()
            self.refresh()

    def _selected(self) -> Model:
        return self._models[max(self.list.currentRow(), 0)]

    def _enable_buttons(self) -> None:
        model = self._selected()
        is_spare = not self._busy and model.folder != model_in_use()
        self.use_button.setEnabled(is_spare)
        self.remove_button.setEnabled(is_spare and not model.is_bundled)
        self.export_button.setEnabled(not self._busy)
        self.import_button.setEnabled(not self._busy)

    def _export(self) -> None:
        model = self._selected()
        kinds = {library.EXTENSION: tr("Marutsuke model")}
        if path := dialogs.choose_destination(
            self, self.export_button.text(), last_folder() / model.name, kinds
        ):
            self._run(
                lambda: library.export_model(model.folder, path), tr("Wrote {folder}", folder=path.name)
            )

    def _import(self) -> None:
        kinds = f"{tr('Marutsuke model')} (*{library.EXTENSION})"
        if paths := dialogs.choose_files(self, self.import_button.text(), last_folder(), kinds):
            self._run(lambda: [*map(library.import_model, paths)][-1].folder, tr("The model has been added."))

    def _remove(self) -> None:
        model = self._selected()
        question = tr("Delete the model “{name}”? This cannot be undone.", name=model.name)
        if dialogs.ask(self, question, [tr("Delete the model")]) == 0:
            self._run(lambda: library.remove_model(model), "")

    def _run(self, action: Callable[[], Path | None], done: str) -> None:
        def end(error: Exception | None) -> None:
            self._busy = False
            self.refresh()
            self.message.hide()
            show_text(self.message, explain(error) if error else done)

        self._busy = True
        self._enable_buttons()
        show_text(self.message, tr("Working on the model…"))
        Job(self, lambda: [action()], self.refresh, end)
