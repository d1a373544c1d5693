"""Sets up .venv when needed, then runs something in it.

python run.py [ARGUMENTS]      marutsuke: the window, or a command
python run.py test [OPTIONS]   the tests
python run.py tool NAME ...    ruff, mypy, python or another program of the development set-up
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
INSTALLED = ENVIRONMENT / "installed.txt"
# The release that the tests and the published figures were run with.
TORCH = "torch==2.13.0"
# What Qt needs and a bare Debian or Ubuntu lacks; the font is Japanese.
SYSTEM_PACKAGES = """
fonts-ipaexfont-gothic libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4
libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0
"""


def install_system_packages() -> None:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    install = [
        "apt-get",
        "install",
        "-qq",
        "--yes",
        "--no-install-recommends",
        "--no-upgrade",
        *SYSTEM_PACKAGES.split(),
    ]
    trial = subprocess.run([*install, "--simulate"], capture_output=True, check=False)
    if trial.returncode == 0 and b"Inst " not in trial.stdout:
        return
    as_root = ["sudo"] if os.geteuid() else []
    command = f"{' '.join([*as_root, 'apt-get', 'update', '-qq'])}; {' '.join([*as_root, *install])}"
    print(command, file=sys.stderr)
    if subprocess.call(command, shell=True, stdout=subprocess.DEVNULL):
        print("That failed. If the window does not open, ask an administrator to run it.", file=sys.stderr)


def set_up(development: bool) -> None:
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = f"{recipe} {'development' if development else ''}"
    if INSTALLED.exists() and INSTALLED.read_text(encoding="utf-8").startswith(wanted):
        return
    print("Installing into .venv; this happens once. / 初回の準備をしています。", file=sys.stderr)
    install_system_packages()
    venv.create(ENVIRONMENT, with_pip=True)
    # Compiling thousands of torch's modules that are never imported would double the wait.
    packages = ["--no-compile", TORCH, "-e", f"{ROOT}[train,dev]"] if development else ["-e", str(ROOT)]
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, *packages]):
        sys.exit("The installation failed; pip's message is above.")
    # Before 3.13, Python on Windows misreads a Japanese folder name in a .pth file.
    for paths in ENVIRONMENT.glob("Lib/site-packages/*marutsuke.pth"):
        paths.write_bytes(paths.read_bytes().replace(str(ROOT).encode(), b"../../.."))
    INSTALLED.write_text(wanted, encoding="utf-8")


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        arguments = ["tool", "pytest", *arguments[1:]]
    development = arguments[:1] == ["tool"] and len(arguments) > 1
    set_up(development)
    program, *rest = arguments[1:] if development else ["marutsuke", *arguments]
    return subprocess.call([PROGRAMS / program, *rest], cwd=ROOT if development else None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
