"""The look: one set of colours for light and one for dark, and the style sheet made from them."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from marutsuke_resources import ICONS

_FONTS = ["Yu Gothic UI", "Meiryo UI", "Hiragino Sans", "Noto Sans CJK JP", "Noto Sans JP", "IPAexGothic"]
_LEAST_POINT_SIZE = 10
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


class Colours(NamedTuple):
    window: str
    card: str
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str
    selection: str
    correct: str
    incorrect: str
    partial: str
    doubt: str  # a background

    def of_verdict(self, verdict: str) -> str:
        return getattr(self, verdict, self.muted)


LIGHT = Colours(
    window="#F3F5F8",
    card="#FFFFFF",
    border="#D9DEE5",
    text="#1C2430",
    muted="#596575",
    disabled="#9CA5B1",
    accent="#2257C4",
    on_accent="#FFFFFF",
    selection="#E2EBFC",
    correct="#09765A",
    incorrect="#C0362A",
    partial="#8F5A00",
    doubt="#FFF1CC",
)
DARK = Colours(
    window="#181B20",
    card="#22262D",
    border="#3A414C",
    text="#E8EBEF",
    muted="#A5AEBB",
    disabled="#6A7380",
    accent="#86AEFF",
    on_accent="#0E1B33",
    selection="#2C3B57",
    correct="#52CFA6",
    incorrect="#FF8D80",
    partial="#F2BE5C",
    doubt="#463A1C",
)

_STYLE = """
QLabel[role=hero] {{ font-size: {hero}pt; font-weight: bold; }}
QLabel[role=title] {{ font-size: {title}pt; font-weight: bold; }}
QLabel[role=agreeing] {{ background: {c.window}; border: 1px solid {c.card}; }}
QLabel[role=differing] {{ background: {c.doubt}; border: 1px solid {c.card}; }}
QLabel[role=key] {{ font-size: {key}pt; font-weight: bold; }}
QLabel[role=heading] {{ font-weight: bold; }}
QLabel[role=muted] {{ color: {c.muted}; }}
QLabel[role=small] {{ color: {c.muted}; font-size: {small}pt; }}
Card, QListView[role=card], QTableView[role=card] {{
    background: {c.card}; border: 1px solid {c.border}; border-radius: 8px; outline: 0; }}
Card[role=drop] {{ border: 2px dashed {c.disabled}; border-radius: 14px; }}
Card[role=notice] {{ background: {c.selection}; border-color: {c.selection}; }}
QTableView[role=card] {{
    padding: 2px; selection-background-color: {c.selection}; selection-color: {c.text}; }}
QTableView[role=card]:focus, QListView[role=card]:focus {{ border-color: {c.accent}; }}
QTableView[role=card] QHeaderView {{ background: {c.card}; }}
QTableView[role=card] QHeaderView::section {{
    background: {c.card}; color: {c.muted}; font-size: {small}pt; padding: 3px 8px;
    border: none; border-bottom: 1px solid {c.border}; }}
QHeaderView::up-arrow {{ image: url("{icons}/up.svg"); width: 11px; }}
QHeaderView::down-arrow {{ image: url("{icons}/down.svg"); width: 11px; }}
QPushButton {{ background: {c.card}; border: 1px solid {c.border}; border-radius: 6px; padding: 5px 12px; }}
QPushButton:hover, QPushButton:pressed {{ background: {c.selection}; }}
QPushButton:checked {{ background: {c.selection}; border-color: {c.accent}; }}
QPushButton:focus {{ border-color: {c.text}; }}
QPushButton[role=primary], QDialogButtonBox QPushButton:default {{
    background: {c.accent}; border-color: {c.accent}; color: {c.on_accent}; font-weight: bold; }}
QPushButton[role=primary]:focus, QPushButton[role=primary]:hover {{ border-color: {c.text}; }}
QPushButton:disabled, QDialogButtonBox QPushButton:disabled {{
    background: {c.window}; border-color: {c.border}; color: {c.disabled}; }}
QPushButton[role=link] {{
    background: transparent; border-color: transparent; color: {c.accent}; padding: 2px 6px; }}
QPushButton[role=link]:hover, QPushButton[role=link]:focus {{ border-color: {c.accent}; }}
QPushButton[role=link]:disabled {{ color: {c.disabled}; }}
QPushButton::menu-indicator {{ width: 0; }}
QLineEdit[role=search] {{ border: 1px solid {c.border}; border-radius: 6px; padding: 4px 6px; }}
QCheckBox::indicator, QRadioButton::indicator {{
    width: 13px; height: 13px; border: 1px solid {c.muted}; border-radius: 3px; background: {c.card}; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QCheckBox::indicator:checked, QRadioButton::indicator:checked {{
    background: {ticked}; border-color: {c.accent}; image: url("{icons}/tick.svg"); }}
QCheckBox::indicator:focus, QRadioButton::indicator:focus {{ border-color: {c.text}; }}
QComboBox {{
    background: {c.card}; border: 1px solid {c.border}; border-radius: 6px; padding: 4px 4px 4px 8px; }}
QComboBox::drop-down {{ border: none; width: 18px; }}
QComboBox::down-arrow {{ image: url("{icons}/down.svg"); width: 11px; }}
QComboBox QAbstractItemView {{ background: {c.card}; }}
QSlider::groove:horizontal {{ background: {c.border}; height: 4px; border-radius: 2px; }}
QSlider::handle:horizontal {{
    background: {c.accent}; border: 2px solid {c.card}; width: 16px; margin: -8px 0; border-radius: 10px; }}
QSlider::handle:horizontal:focus {{ border-color: {c.text}; }}
QSlider:horizontal {{ min-height: 22px; }}
QComboBox:focus, QLineEdit[role=search]:focus {{ border-color: {c.accent}; }}
QTabBar[role=steps]::tab {{
    color: {c.muted}; padding: 8px 14px; border-bottom: 3px solid transparent; font-weight: bold; }}
QTabBar[role=steps]::tab:hover {{ color: {c.text}; }}
QTabBar[role=steps]::tab:selected {{ color: {c.accent}; border-bottom-color: {c.accent}; }}
QProgressBar[role=thin] {{ background: {c.border}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar[role=thin]::chunk {{ background: {c.accent}; border-radius: 3px; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {c.disabled}; border-radius: 3px; margin: 3px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QMenu {{ background: {c.card}; border: 1px solid {c.border}; padding: 4px; }}
QMenu::item {{ padding: 3px 18px 3px 12px; border-radius: 4px; }}
QMenu::item:selected {{ background: {c.selection}; color: {c.text}; }}
QMenu::item:disabled {{ color: {c.disabled}; }}
QMenu::separator {{ height: 1px; background: {c.border}; margin: 4px 6px; }}
QStatusBar::item {{ border: none; }}
"""


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def colours_for(choice: str) -> Colours:
    """`choice` is "light" or "dark"; anything else follows the system."""
    scheme = _SCHEMES.get(choice, QApplication.styleHints().colorScheme())
    return DARK if scheme == Qt.ColorScheme.Dark else LIGHT


def apply_theme(application: QApplication, choice: str) -> None:
    hints = application.styleHints()
    hints.setColorScheme(_SCHEMES.get(choice, Qt.ColorScheme.Unknown))  # for the title bar, where it can be
    chosen = colours_for(choice)
    font = application.font()
    font.setFamilies([*_FONTS, font.family()])
    size = max(font.pointSize(), _LEAST_POINT_SIZE)
    font.setPointSize(size)
    sheet = _STYLE.format(
        c=chosen,
        ticked=LIGHT.accent,
        icons=ICONS.as_posix(),
        key=size + 2,
        small=size - 1,
        title=size + 3,
        hero=size + 10,
    )
    if sheet != application.styleSheet():
        application.setStyleSheet("")
        application.setStyle("Fusion")
        application.setFont(font)
        application.setPalette(_palette(chosen))
        application.setStyleSheet(sheet)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, chosen.text),
        ((role.Base, role.ToolTipBase), chosen.card),
        ((role.AlternateBase,), chosen.window),
        ((role.Highlight, role.Accent, role.Link), chosen.accent),
        ((role.HighlightedText,), chosen.on_accent),
        ((role.PlaceholderText,), chosen.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.disabled))
    return palette
