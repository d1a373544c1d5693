"""Runs a frozen build on any system, with no Python in reach: the commands, then the window."""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import marutsuke
from contents import COMMAND_LINE, ROOT, WINDOW

ANSWERS = """\
生徒ID,問題ID,模範解答,解答,正誤
1,問1,水蒸気が冷やされて水滴になるから。,空気中の水蒸気が冷えて水になるため,○
2,問1,水蒸気が冷やされて水滴になるから。,コップにひびが入っていたから,×
1,問2,光合成,光合成,○
2,問2,光合成,呼吸,×
1,問3,磁石,じしゃく,○
2,問3,磁石,電池,×
"""
_PATIENCE_SECONDS = 180
_KEPT_VARIABLES = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "USERNAME", "TEMP", "TMP")


class User:
    """Someone with a Japanese name, an empty home and nothing on the PATH."""

    def __init__(self, scratch: Path) -> None:
        self.home = scratch.resolve() / "山田 太郎"
        self.documents, self.data = self.home / "Documents", self.home / "marutsuke"
        self.recovery = self.data / "recovery"
        self.documents.mkdir(parents=True)
        self.environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ} | {
            "PATH": str(self.documents),
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "MARUTSUKE_HOME": str(self.data),
        }

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, env=self.environment, cwd=self.documents, check=True)

    @contextmanager
    def running(self, *command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(command, env=self.environment, cwd=self.documents) as process:
            try:
                yield process
            finally:
                process.kill()

    def saved_rows(self, table: str) -> int:
        """In the grading that the window has open. The window locks it, so this reads a copy."""
        copy = self.home.parent / "copy"
        try:
            copy.write_bytes(next(self.recovery.glob("*.marutsuke")).read_bytes())
            with closing(sqlite3.connect(copy)) as connection:
                return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
        except (StopIteration, sqlite3.DatabaseError):  # not there yet, or caught half written
            return 0


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def wait_until(holds: Callable[[], object], claim: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (held := holds()) and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.5)
    require(held, claim)


def _grades(path: Path) -> list[tuple[str, float, str]]:
    records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [(each["answer"], each["probability"], each["verdict"]) for each in records]


def try_grading(folder: Path, user: User) -> None:
    answers = user.documents / "小テスト [1].csv"
    answers.write_text(ANSWERS, encoding="cp932")
    user.run(folder / COMMAND_LINE, "grade", answers, "-o", "結果.xlsx")
    user.run(folder / COMMAND_LINE, "grade", "結果.xlsx", "--ignore-marks", "-o", "結果.jsonl")
    exam = marutsuke.load(answers, ignore_marks=True)
    exam.grade()
    exam.export(user.documents / "元.jsonl")
    frozen, source = (_grades(user.documents / name) for name in ("結果.jsonl", "元.jsonl"))
    require(frozen == source, "the build grades as the source does")
    user.run(folder / COMMAND_LINE, "evaluate", answers, "--roc", "曲線.png")
    require((user.documents / "曲線.png").read_bytes().startswith(b"\x89PNG"), "the ROC curve is drawn")
    with user.running(folder / WINDOW, answers) as window:
        wait_until(lambda: user.saved_rows("findings") == 3, "the window grades a file", window)


def try_training(folder: Path, user: User) -> None:
    sys.path.append(str(ROOT))
    from tests.learning import tiny

    base = tiny.build_base(user.documents / "元のモデル", "tohoku")
    marked = tiny.write_graded(user.documents / "採点済み.csv")
    corpus = user.documents / "教科書.txt"
    corpus.write_text("\n".join(tiny.SUBJECT_TEXT), encoding="utf-8")
    user.run(folder / COMMAND_LINE, "pretrain", corpus, "--base", base, "--epochs", "1", "-o", "教科")
    user.run(folder / COMMAND_LINE, "train", marked, "--base", "教科", "--epochs", "1", "-o", "モデル")
    user.run(folder / COMMAND_LINE, "grade", marked, "--ignore-marks", "--model", "モデル", "-o", "新.csv")
    require((user.documents / "新.csv").stat().st_size, "a model trained here grades")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"the folder that holds {COMMAND_LINE}")
    parser.add_argument("edition", nargs="?", choices=["grading", "training"], default="grading")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        user = User(Path(scratch))
        try_grading(arguments.folder.resolve(), user)
        if arguments.edition == "training":
            try_training(arguments.folder.resolve(), user)


if __name__ == "__main__":
    main()
