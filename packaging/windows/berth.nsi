; The installer that can be built without Windows, and without the plugin that Tauri's downloads.
; It takes the same options and registry keys, so either upgrades the other.
;
; Given: VERSION, PUBLISHER, ICON, OUTPUT, and FILES, the folder to install.
;
; /S silent   /P progress only   /UPDATE keep shortcuts as they are   /D=FOLDER (last)
; /R open the window afterwards, with whatever follows /ARGS

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
Name "Berth"
OutFile "${OUTPUT}"
BrandingText "Berth ${VERSION}"

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Berth"
!define FOLDER_KEY "Software\${PUBLISHER}\Berth"
!define WEBVIEW_KEY "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"
!define WINDOW "$INSTDIR\berth-desktop.exe"

InstallDir "$LOCALAPPDATA\Programs\Berth"
InstallDirRegKey HKCU "${FOLDER_KEY}" ""

!include MUI2.nsh
!include FileFunc.nsh
!include WordFunc.nsh
!include "${__FILEDIR__}\hooks.nsh"

Var IsPassive
Var IsUpdate
Var Reopens
Var WindowArguments

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfPassive
!define MUI_DIRECTORYPAGE_TEXT_TOP "Berth is installed for you alone, and its folder is added to \
  your PATH. Sessions that are running carry on."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfPassive
!define MUI_FINISHPAGE_TEXT "Berth is in the Start menu. The berth command works in terminals that \
  you open from now on."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenWindow
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Your settings, tasks and worktrees stay, and sessions that are \
  running carry on. To end them, run $\"berth shutdown$\" first."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro ReadOption OPTION VARIABLE
  ClearErrors
  ${GetOptions} $0 ${OPTION} $1
  ${IfNot} ${Errors}
    StrCpy ${VARIABLE} 1
  ${EndIf}
!macroend

Function .onInit
  ClearErrors
  ${WordFind} $CMDLINE " /ARGS " "E+1}" $WindowArguments
  ${If} ${Errors}
    StrCpy $WindowArguments ""
  ${EndIf}
  ${GetParameters} $0
  !insertmacro ReadOption /P $IsPassive
  !insertmacro ReadOption /UPDATE $IsUpdate
  !insertmacro ReadOption /R $Reopens
FunctionEnd

Function SkipIfPassive
  ${IfThen} $IsPassive = 1 ${|} Abort ${|}
FunctionEnd

Function OpenWindow
  Exec '"${WINDOW}" $WindowArguments'
FunctionEnd

Function .onInstSuccess
  ${IfThen} $Reopens = 1 ${|} Call OpenWindow ${|}
FunctionEnd

Function WarnWithoutWebView
  ReadRegStr $0 HKLM "Software\WOW6432Node\${WEBVIEW_KEY}" pv
  ${If} $0 == ""
  ${OrIf} $0 == "0.0.0.0"
    ReadRegStr $0 HKCU "Software\${WEBVIEW_KEY}" pv
  ${EndIf}
  ${If} $0 == ""
  ${OrIf} $0 == "0.0.0.0"
    MessageBox MB_ICONEXCLAMATION "Berth's window needs the Microsoft Edge WebView2 Runtime, which \
      this computer lacks. The berth command works without it.$\n$\nTo install it, run:$\n\
      winget install Microsoft.EdgeWebView2Runtime" /SD IDOK
  ${EndIf}
FunctionEnd

Function Register
  WriteRegStr HKCU "${FOLDER_KEY}" "" $INSTDIR
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Berth"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon '"${WINDOW}"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "${PUBLISHER}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation '"$INSTDIR"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
FunctionEnd

Section Install
  !insertmacro NSIS_HOOK_PREINSTALL
  ; Each keeps its time, by which Berth tells the newer of two builds.
  File "${FILES}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  Call Register
  !insertmacro NSIS_HOOK_POSTINSTALL
  ; The folder that the window starts in, which it keeps from being removed.
  SetOutPath $PROFILE
  ${If} $IsUpdate <> 1
    CreateShortcut "$SMPROGRAMS\Berth.lnk" "${WINDOW}"
    Call WarnWithoutWebView
  ${EndIf}
  ${IfThen} $IsPassive = 1 ${|} SetAutoClose true ${|}
SectionEnd

; By name, since the user may have chosen a folder that holds other things.
Section Uninstall
  !insertmacro NSIS_HOOK_PREUNINSTALL
  Delete "$INSTDIR\LICENSE-APACHE"
  Delete "$INSTDIR\LICENSE-MIT"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\Berth.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  DeleteRegKey HKCU "${FOLDER_KEY}"
  DeleteRegKey /ifempty HKCU "Software\${PUBLISHER}"
SectionEnd
