"""The licence notices of a frozen build, collected from what is in it."""

import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution, packages_distributions, version
from pathlib import Path

from packaging.utils import canonicalize_name

from contents import RESOURCES, ROOT

NOTICES = "LICENSES.txt"
_TEXTS = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi", ".h")
# These wheels name their licence but leave out its text.
_MISSING_TEXTS = {
    "pyside6-essentials": [_TEXTS / "LGPL-3.0.txt", _TEXTS / "GPL-3.0.txt"],
    "shiboken6": [_TEXTS / "LGPL-3.0.txt", _TEXTS / "GPL-3.0.txt"],
    "kernels": [ROOT / "LICENSE"],
    "tokenizers": [ROOT / "LICENSE"],
}
_PREFACE = """\
Marutsuke is under the Apache License 2.0. Its model is under CC BY-SA 4.0
(https://creativecommons.org/licenses/by-sa/4.0/), with the credits in the model card below.

It uses Qt and Qt for Python (PySide6, Shiboken6) {qt}, copyright The Qt Company Ltd. and other
contributors, unmodified and under the GNU Lesser General Public License 3.0. They are separate shared
libraries in this program's PySide6 and shiboken6 folders. You may replace them with your own versions,
and reverse-engineer this program to debug such a change.
Their source: https://download.qt.io/official_releases/qt/ and
https://download.qt.io/official_releases/QtForPython/
Others' code inside Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html

The dictionary is UniDic, copyright The UniDic Consortium, used under the BSD licence (see unidic-lite).
"""

Part = tuple[str, list[Path]]


def notices(names: Iterable[str], system_libraries: Iterable[Path]) -> str:
    """`names` are the build's modules, and its files' paths inside it."""
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    parts = [
        ("Marutsuke", [ROOT / "LICENSE"]),
        ("Marutsuke's model", [RESOURCES / "MODEL_CARD.md"]),
        (f"Python {platform.python_version()}", [file for home in homes for file in home.glob("LICENSE*")]),
        *_distributions(names),
        *_debian_packages(system_libraries),
    ]
    sections = [_PREFACE.format(qt=version("PySide6-Essentials"))]
    first_use: dict[str, str] = {}
    for title, files in parts:
        if not files:
            raise SystemExit(f"{title} has no licence text. Name one in packaging/notices.py.")
        sections.append(f"{'=' * 100}\n{title}\n{'=' * 100}")
        for file in files:
            text, place = file.read_text(encoding="utf-8", errors="replace"), f"{title}: {file.name}"
            body = f"The same text as {first_use[text]}, above.\n" if text in first_use else text
            first_use.setdefault(text, place)
            sections.append(f"--- {place}\n\n{body}")
    return "\n".join(sections)


def _distributions(names: Iterable[str]) -> Iterator[Part]:
    owners = packages_distributions()
    tops = {re.split(r"[./\\]", name)[0] for name in names}
    used = {canonicalize_name(owner) for top in tops for owner in owners.get(top, [])}
    for name in sorted((used | {"pyinstaller"}) - {"marutsuke"}):  # its bootloader starts the program
        package = distribution(name)
        files = [
            Path(file.locate())
            for file in package.files or []
            if _LICENCE_FILE.search(str(file)) and file.suffix not in _CODE
        ]
        yield f"{name} {package.version}", files + _MISSING_TEXTS.get(name, [])


def _debian_packages(libraries: Iterable[Path]) -> Iterator[Part]:
    owners = {
        subprocess.check_output(["dpkg-query", "--search", f"*/{path.name}"], text=True).split(":")[0]
        for path in libraries
    }
    for name in sorted(owners):
        notice = Path("/usr/share/doc", name, "copyright")
        cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(encoding="utf-8"))
        yield name, [notice, *filter(Path.is_file, map(Path, sorted(set(cited))))]
