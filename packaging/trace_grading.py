"""Grades the sample in the Linux build's window, and checks every socket and write that strace sees.

The build runs from a read-only folder with a Japanese name, with no Python on the PATH and no network.
Needs strace, Xvfb, xdotool and a Japanese font.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import marutsuke
from contents import COMMAND_LINE, WINDOW
from marutsuke_resources import SAMPLES
from smoke_test import User, require, wait_until

SAMPLE = SAMPLES / "sample-test.csv"
_GRADING_TITLE = ". Marutsuke$"
_SHORTEST_TEXT = 4  # a shorter answer could turn up in any bytes by chance
_WRITES = ("write", "writev", "pwrite64", "pwritev", "pwritev2", "sendto", "sendmsg")
_NAMINGS = ("rename", "renameat", "renameat2", "link", "linkat")
_CALLS = ("socket", "connect", "open", "openat", "openat2", "creat", *_WRITES, *_NAMINGS)
# Preferences, font caches, and the display's shared memory. Their bytes are searched all the same.
_HOUSEKEEPING = (
    *("*/marutsuke/window.ini*", "*/marutsuke/#*", "*/.config/QtProject.conf*", "*/.config/#*"),
    *("*/fontconfig/*", "/dev/null", "/proc/*"),
)
_HEX = r"((?:\\x[0-9a-f]{2})*)"


class Trace(NamedTuple):
    families: set[str]  # of the sockets asked for, whether or not one was given
    files: set[str]  # opened for writing, or given a name
    written: dict[str, bytearray]  # by file, pipe or socket


def strace(log: Path) -> list[str]:
    """One log a thread, with every descriptor's path and every byte in hex."""
    options = ["-ff", "--seccomp-bpf", "-qq", "-y", "-xx", "-s", "16000000", "-e", "signal=none"]
    return [shutil.which("strace") or "strace", *options, "-e", f"trace={','.join(_CALLS)}", "-o", str(log)]


def read_trace(lines: Iterable[str]) -> Trace:
    trace = Trace(set(), set(), defaultdict(bytearray))
    for line in lines:
        call = line.partition("(")[0]
        strings = [_unhex(each) for each in re.findall(f'"{_HEX}"', line)]
        paths = [os.fsdecode(_unhex(each)) for each in re.findall(f"<{_HEX}>", line)]
        if call == "socket":
            trace.families.add(line.removeprefix("socket(").partition(",")[0])
        elif " = -1 " in line:
            continue
        elif call in _WRITES:
            trace.written[paths[0]] += b"".join(strings)
        elif call in _NAMINGS:
            trace.files.add(os.fsdecode(strings[-1]))
        elif call == "creat" or re.search("O_WRONLY|O_RDWR", line):
            trace.files.add(paths[-1])
    return trace


def _unhex(text: str) -> bytes:
    return bytes.fromhex(text.replace("\\x", ""))


def spellings(text: str) -> Iterator[bytes]:
    yield from (text.encode(encoding, "replace") for encoding in ("utf-8", "utf-16-le", "cp932"))
    yield json.dumps(text)[1:-1].encode()
    yield "".join(f"\\x{ord(letter):x}" for letter in text).encode()  # as Qt's .ini files have it


def holders_of(texts: Iterable[str], trace: Trace) -> set[str]:
    needles = {needle for text in texts for needle in spellings(text)}
    return {place for place, data in trace.written.items() if any(needle in data for needle in needles)}


def grade_in_window(program: Path, user: User, log: Path) -> None:
    sample = marutsuke.load(SAMPLE)
    with user.running(*strace(log), program) as process:

        def press(title: str, *keys: str) -> None:
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowfocus"]
            subprocess.run(search, check=True, timeout=60)
            for key in keys:
                time.sleep(3)  # the page that takes the key may still be on its way
                subprocess.run(["xdotool", "key", key], check=True)

        def save(key: str, title: str, pattern: str) -> None:
            press(_GRADING_TITLE, key)
            press(title, "Return")
            wait_until(lambda: any(user.documents.glob(pattern)), f"the window writes {pattern}", process)

        press("^Marutsuke$", "Tab", "space")
        questions = len(sample.questions)
        wait_until(lambda: user.saved_rows("findings") == questions, "the sample is graded", process)
        decisions = user.saved_rows("decisions")
        press(_GRADING_TITLE, "ctrl+2", "h")
        wait_until(lambda: user.saved_rows("decisions") == decisions + 1, "a key marks an answer", process)
        save("ctrl+e", "^Export", "*.xlsx")
        save("ctrl+p", "slips", "*.pdf")
        press(_GRADING_TITLE, "ctrl+q")
        require(process.wait(60) == 0, "the window quits")
    exported = marutsuke.load(next(user.documents.glob("*.xlsx")))
    marks = {answer.mark for answer in exported.reading.answers}
    require(len(exported.reading.answers) == len(sample.reading.answers), "the export has every answer")
    require("held" in marks, "the export has that mark")


def check(trace: Trace, user: User) -> None:
    require(trace.families == {"AF_UNIX"}, f"only local sockets are asked for: {sorted(trace.families)}")
    kept = {place for place in trace.files if Path(place).parent in (user.documents, user.recovery)}
    others = sorted(trace.files - kept)
    strays = [place for place in others if not any(fnmatch(place, each) for each in _HOUSEKEEPING)]
    require(not strays, f"no unknown file is written {strays or ''}")
    left = sorted(path.suffix for path in user.documents.iterdir())
    require(left == [".csv", ".pdf", ".xlsx"], "only the chosen files are left in their folder")
    answers = marutsuke.load(SAMPLE).reading.answers
    texts = {text for each in answers for text in (each.answer, each.name) if len(text) >= _SHORTEST_TEXT}
    holders = holders_of(texts, trace)
    folders = {Path(place).parent for place in holders & kept}
    require(folders == {user.documents, user.recovery}, "the search finds pupils' text where it belongs")
    require(holders <= kept, f"pupils' text is written nowhere else {holders - kept or ''}")


def run_isolated(folder: Path, scratch: Path) -> None:
    user = User(scratch)
    user.environment["MARUTSUKE_LANGUAGE"] = "en"  # the dialogs are found by their titles
    installed = user.home / "丸付け アプリ"
    installed.mkdir()
    subprocess.run(["mount", "--bind", "-o", "ro", folder, installed], check=True)
    try:
        require(not os.access(installed, os.W_OK), "the program's folder is read-only")
        grade_in_window(installed / WINDOW, user, scratch / "trace-window")
        command = [installed / COMMAND_LINE, "grade", SAMPLE, "-o", user.documents / "結果.csv"]
        user.run(*strace(scratch / "trace-command"), *command)
    finally:
        subprocess.run(["umount", "--lazy", installed], check=True)
    logs = scratch.glob("trace-*")
    check(read_trace(line for log in logs for line in log.read_text(encoding="ascii").splitlines()), user)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"the folder that holds {WINDOW}")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not arguments.isolated:
        # With process ids of its own, nothing outlives a failed check.
        isolation = ["unshare", "--net", "--pid", "--fork", "--mount-proc"]
        isolation += ["--map-root-user"] if os.geteuid() else []
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24"]
        sys.exit(subprocess.call([*screen, *isolation, sys.executable, *sys.argv, "--isolated"]))
    with tempfile.TemporaryDirectory() as scratch:
        run_isolated(arguments.folder.resolve(), Path(scratch))


if __name__ == "__main__":
    main()
