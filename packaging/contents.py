"""What goes into a frozen build, and what stays out."""

from fnmatch import fnmatch
from importlib.metadata import packages_distributions, requires
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
SOURCES = [ROOT / "core", ROOT / "app", ROOT / "resources"]
RESOURCES = ROOT / "resources" / "marutsuke_resources"
WINDOW, COMMAND_LINE = "Marutsuke", "marutsuke-cli"
# A Linux desktop has the other system libraries, and its own copies suit its fonts and drivers.
LINUX_LIBRARIES = [
    f"lib{name}.so*"
    for name in (
        *("bz2", "crypto", "ffi", "lzma", "sqlite3", "ssl"),
        *("xcb-cursor", "xcb-icccm", "xcb-image", "xcb-keysyms", "xcb-render-util", "xcb-shape", "xcb-util"),
        *("xcb-xkb", "xkbcommon", "xkbcommon-x11"),
    )
]
# Only the Python API's results() needs pandas. Readline is under the GPL.
_UNUSED_MODULES = ["pandas", "readline", "tkinter", "PySide6.QtNetwork"]
_UNUSED_FILES = [
    # Qt's virtual keyboard is under the GPL, and would bring QML with it.
    *("*qtvirtualkeyboard*", "*Qt*VirtualKeyboard*", "*Qt*Qml*", "*Qt*Quick*"),
    *("*Qt*Network*", "*/plugins/generic/*", "*qvnc*", "*qpdf*", "*eglfs*", "*EglF[sS]*", "*opengl32sw*"),
    # The notices hold these licences, whose paths can pass Windows' limit of 260 letters.
    "*.dist-info/licenses/*",
    "*.dist-info/direct_url.json",
    *("torch/bin/test_*", "torch/bin/*Test", "torch/test/*"),
]


def own_modules() -> list[str]:
    """Many are imported by name, where PyInstaller cannot see it."""
    return [
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
        for folder in SOURCES
        for path in folder.rglob("*.py")
    ]


def excluded_modules(training: bool) -> list[str]:
    """Whatever else is installed stays out, so that a development set-up builds the same program."""
    needed = _requirements("marutsuke", "train" if training else "")
    return _UNUSED_MODULES + [
        module
        for module, owners in packages_distributions().items()
        if needed.isdisjoint(map(canonicalize_name, owners))
    ]


def is_used(destination: str) -> bool:
    path = PurePath(destination)
    if path.suffix == ".qm":
        return path.stem == "qtbase_ja"
    return not any(fnmatch(path.as_posix(), pattern) for pattern in _UNUSED_FILES)


def _requirements(name: str, extra: str) -> set[str]:
    """The distribution, and all that it needs at any remove."""
    found: set[tuple[str, str]] = set()
    waiting = [(name, extra)]
    while waiting:
        name, extra = waiting.pop()
        found.add((name, extra))
        for each in map(Requirement, requires(name) or []):
            if not each.marker or each.marker.evaluate({"extra": extra}):
                waiting += {(canonicalize_name(each.name), more) for more in ("", *each.extras)} - found
    return {name for name, _ in found}
