; Installs for the current user alone, so it needs no administrator. build.py passes the ${VALUES}.
Unicode true
RequestExecutionLevel user
ManifestDPIAware true
Name "Marutsuke"
OutFile "${INSTALLER}"
; Not %LOCALAPPDATA%\marutsuke, which holds the teacher's gradings and is never removed.
InstallDir "$LOCALAPPDATA\Programs\Marutsuke"

!include LogicLib.nsh
!include MUI2.nsh

!define EXE "$INSTDIR\Marutsuke.exe"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Marutsuke"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${EXE}"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "Japanese"
!insertmacro MUI_LANGUAGE "English"

LangString RUNNING ${LANG_JAPANESE} "Marutsuke が起動しています。終了してから「再試行」を押してください。"
LangString RUNNING ${LANG_ENGLISH} "Marutsuke is running. Close it, then choose Retry."
LangString GRADING ${LANG_JAPANESE} "Marutsuke の採点データ"
LangString GRADING ${LANG_ENGLISH} "Marutsuke grading"

; A running program cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(RUNNING)" /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RemoveLibraries
  !insertmacro WaitUntilClosed "${EXE}"
  !insertmacro WaitUntilClosed "$INSTDIR\marutsuke-cli.exe"
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ; Another version's or edition's libraries must not mix with these.
  !insertmacro RemoveLibraries
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Marutsuke.lnk" "${EXE}"
  CreateShortcut "$DESKTOP\Marutsuke.lnk" "${EXE}"

  WriteRegStr HKCU "${CLASSES}\.marutsuke" "" "Marutsuke.Grading"
  WriteRegStr HKCU "${CLASSES}\Marutsuke.Grading" "" "$(GRADING)"
  WriteRegStr HKCU "${CLASSES}\Marutsuke.Grading\DefaultIcon" "" "${EXE},0"
  WriteRegStr HKCU "${CLASSES}\Marutsuke.Grading\shell\open\command" "" '"${EXE}" "%1"'
  ; Spreadsheets stay Excel's. Marutsuke only joins their "Open with" list.
  WriteRegStr HKCU "${CLASSES}\Applications\Marutsuke.exe" "FriendlyAppName" "Marutsuke"
  WriteRegStr HKCU "${CLASSES}\Applications\Marutsuke.exe\SupportedTypes" ".xlsx" ""
  WriteRegStr HKCU "${CLASSES}\Applications\Marutsuke.exe\SupportedTypes" ".csv" ""
  WriteRegStr HKCU "${CLASSES}\Applications\Marutsuke.exe\shell\open\command" "" '"${EXE}" "%1"'
  !insertmacro TellExplorer

  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "Marutsuke"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${EXE}"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
SectionEnd

Section "Uninstall"
  ; By name, so that a file which the teacher saved here stays.
  !insertmacro RemoveLibraries
  Delete "${EXE}"
  Delete "$INSTDIR\marutsuke-cli.exe"
  Delete "$INSTDIR\LICENSES.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Marutsuke.lnk"
  Delete "$DESKTOP\Marutsuke.lnk"
  DeleteRegKey HKCU "${CLASSES}\.marutsuke"
  DeleteRegKey HKCU "${CLASSES}\Marutsuke.Grading"
  DeleteRegKey HKCU "${CLASSES}\Applications\Marutsuke.exe"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro TellExplorer
SectionEnd
