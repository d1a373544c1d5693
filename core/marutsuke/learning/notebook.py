"""An experiment's folder: each run's result is kept as it comes, so that none is computed twice."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from marutsuke.learning import workspace
from marutsuke.learning.stages import in_main_process


class Notebook:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "runs").mkdir(parents=True, exist_ok=True)

    def remember(self, settings: object, compute: Callable[[], Any]) -> Any:
        """`settings` must hold everything that the result depends on."""
        path = self.folder / "runs" / f"{workspace.digest(settings)}.json"
        if not path.is_file():
            result = compute()
            in_main_process(lambda: workspace.write_json(path, result))
        return workspace.read_json(path)

    def scratch(self, *settings: object) -> Path:
        """A folder for weights. They are large, so only those of the latest settings are kept."""
        work = workspace.work_folder(self.folder, *settings)
        in_main_process(lambda: workspace.clear_other_work(work))
        return work

    def finish(self, report: str, results: Any) -> None:
        def write() -> None:
            workspace.write_text(self.folder / "report.md", report)
            workspace.write_json(self.folder / "results.json", results)
            for work in list((self.folder / workspace.UNFINISHED).glob("run-*")):
                workspace.clear_work(work)

        in_main_process(write)
