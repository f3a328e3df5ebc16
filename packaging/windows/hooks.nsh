; What both installers do besides copying files: Tauri's, which calls these hooks, and berth.nsi.
;
; Neither ends a process. The core and the sessions run from a copy in the state folder, and a
; window or a `berth attach` that is open carries on from a file that has been moved aside.

!include LogicLib.nsh
!include "${__FILEDIR__}\user-path.nsh"

; Tauri would install to the state folder, whose name differs from this one only in case.
!macro LeaveStateFolder
  ${If} $INSTDIR == "$LOCALAPPDATA\Berth"
    StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Berth"
  ${EndIf}
!macroend

; For the page that shows the folder. A silent installer does not come here.
!define MUI_CUSTOMFUNCTION_GUIINIT ProposeFolder
Function ProposeFolder
  !insertmacro LeaveStateFolder
FunctionEnd

; A program that is running cannot be deleted or overwritten, but it can be moved within its drive.
!macro MakeWay FILE
  Delete "$INSTDIR\${FILE}"
  System::Call 'kernel32::GetTickCount() i .r0'
  ${If} ${FileExists} "$INSTDIR\${FILE}"
    Rename "$INSTDIR\${FILE}" "$TEMP\${FILE}.$0.berth-old"
  ${EndIf}
  ${If} ${FileExists} "$INSTDIR\${FILE}"
    Rename "$INSTDIR\${FILE}" "$INSTDIR\${FILE}.$0.berth-old"
  ${EndIf}
!macroend

!macro RemovePrograms
  Push $0
  Delete "$TEMP\*.berth-old"
  Delete "$INSTDIR\*.berth-old"
  !insertmacro MakeWay berth.exe
  !insertmacro MakeWay berth-pty-host.exe
  !insertmacro MakeWay berth-desktop.exe
  !insertmacro MakeWay WebView2Loader.dll
  ; A build that has no updates must not be left with an earlier one's.
  Delete "$INSTDIR\updates.json"
  ClearErrors
  Pop $0
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro LeaveStateFolder
  SetOutPath $INSTDIR
  ; Only if it is empty, as it is when Tauri has just made it.
  RMDir "$LOCALAPPDATA\Berth"
  !insertmacro RemovePrograms
!macroend

!macro NSIS_HOOK_POSTINSTALL
  !insertmacro EditUserPath AddEntry
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro RemovePrograms
  !insertmacro EditUserPath RemoveEntry
!macroend
