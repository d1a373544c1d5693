"""PyInstaller's recipe. build.py runs it, and passes the edition and the icon."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)
import contents
from notices import NOTICES, notices

edition, icon = sys.argv[1:]
resources = [
    (str(path), str(path.parent.relative_to(contents.RESOURCES.parent)))
    for path in contents.RESOURCES.rglob("*")
    if path.is_file() and path.suffix not in (".py", ".pyc")
]
if edition == "training":
    resources += collect_data_files("kernels")  # transformers imports it, and PyInstaller has no hook for it
found = Analysis(
    [str(Path(SPECPATH, "launcher.py"))],
    pathex=list(map(str, contents.SOURCES)),
    hiddenimports=contents.own_modules(),
    excludes=contents.excluded_modules(edition == "training"),
    datas=resources + collect_data_files("unidic_lite") + copy_metadata("marutsuke"),
)
system_libraries = []
if sys.platform == "linux":
    found.exclude_system_libraries(contents.LINUX_LIBRARIES)
    system_libraries = [
        Path(source)
        for _, source, _ in found.binaries
        if source.startswith(("/lib", "/usr/lib")) and "python" not in source
    ]
files = [entry for entry in found.binaries + found.datas if contents.is_used(entry[0])]

text = notices([name for name, _, _ in found.pure + files], system_libraries)
Path(workpath, NOTICES).write_text(text, encoding="utf-8-sig")
files.append((NOTICES, str(Path(workpath, NOTICES)), "DATA"))

modules = PYZ(found.pure)
# On Windows a program has either a console or none, so there are two.
programs = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in [(contents.COMMAND_LINE, True), (contents.WINDOW, False)]
]
folder = COLLECT(*programs, files, name=contents.WINDOW)

if sys.platform == "darwin":
    grading_type = "app.marutsuke.grading"
    BUNDLE(
        folder,
        name=f"{contents.WINDOW}.app",
        icon=icon,
        bundle_identifier="app.marutsuke",
        version=version("marutsuke"),
        info_plist={
            "CFBundleExecutable": contents.WINDOW,
            "CFBundleLocalizations": ["ja", "en"],
            "LSBackgroundOnly": False,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [grading_type],
                },
                {
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": [
                        "org.openxmlformats.spreadsheetml.sheet",
                        "public.comma-separated-values-text",
                    ],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": grading_type,
                    "UTTypeDescription": "Marutsuke grading",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["marutsuke"]},
                }
            ],
        },
    )
