"""Builds Marutsuke for this system: the program's folder, and the files to hand out."""

import argparse
import platform
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from contents import RESOURCES, ROOT, WINDOW
from marutsuke import MarutsukeError, Scorer
from marutsuke.learning.extra import can_train, how_to_get_training
from notices import NOTICES

HERE = Path(__file__).resolve().parent
MOST_MEGABYTES = 300  # of the grading edition, compressed


def draw_icon(folder: Path) -> Path:
    suffix, side = (".icns", 512) if sys.platform == "darwin" else (".ico", 256)
    reader = QImageReader(str(RESOURCES / "icons" / "marutsuke.svg"))
    reader.setScaledSize(QSize(side, side))
    icon = folder / f"marutsuke{suffix}"
    if not reader.read().save(str(icon)):
        sys.exit(f"Qt could not write {icon}.")
    return icon


def freeze(edition: str, icon: Path, work: Path, output: Path) -> Path:
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={work}", f"--distpath={output}"]
    recipe = [HERE / "marutsuke.spec", "--", edition, icon]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, *recipe], check=True)
    if sys.platform == "darwin":
        return output / f"{WINDOW}.app"
    shutil.copy(output / WINDOW / "_internal" / NOTICES, output / WINDOW)
    return output / WINDOW


def pack(program: Path, stem: Path, icon: Path) -> list[Path]:
    if sys.platform == "win32":
        portable = shutil.make_archive(f"{stem}-portable", "zip", program.parent, program.name)
        return [Path(portable), make_installer(program, Path(f"{stem}-setup.exe"), icon)]
    if sys.platform == "darwin":  # ditto keeps the bundle's links and signature
        subprocess.run(["ditto", "-c", "-k", "--keepParent", program, f"{stem}.zip"], check=True)
        return [Path(f"{stem}.zip")]
    with tarfile.open(f"{stem}.tar.gz", "w:gz", compresslevel=3) as archive:
        archive.add(program, program.name)
    return [Path(f"{stem}.tar.gz")]


def make_installer(program: Path, installer: Path, icon: Path) -> Path:
    makensis = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    if not makensis:
        sys.exit("The portable zip is built. For the installer, install NSIS 3 and run this again.")
    values = {"PROGRAM": program, "INSTALLER": installer, "ICON": icon, "VERSION": version("marutsuke")}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis, "-V2", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi"], check=True)
    return installer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edition", nargs="?", choices=["grading", "training"], default="grading")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist", help="dist/ by default")
    parser.add_argument("--folder-only", action="store_true", help="make no archive or installer")
    arguments = parser.parse_args()
    edition, output = arguments.edition, arguments.output.resolve()
    if edition == "training" and not can_train():
        sys.exit(how_to_get_training())
    try:
        Scorer().load()
    except MarutsukeError as error:
        sys.exit(str(error))
    work = output / "work" / edition
    work.mkdir(parents=True, exist_ok=True)
    icon = draw_icon(work)
    program = freeze(edition, icon, work, output / edition)
    print(program)
    if arguments.folder_only:
        return
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name = "-".join([WINDOW, version("marutsuke"), edition, system, platform.machine().lower()])
    for path in pack(program, output / name, icon):
        megabytes = path.stat().st_size / 1e6
        print(f"{path}: {megabytes:.0f} MB")
        if edition == "grading" and megabytes >= MOST_MEGABYTES:
            sys.exit(f"The grading edition must stay under {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
