; Edits the user's PATH. NSIS's strings end at 1,024 characters and would cut a longer one short, so
; the value stays in a buffer of its own. Its type, and each %NAME% in it, are kept.

!include LogicLib.nsh
!include WinMessages.nsh

!define PATH_USER_KEY -2147483647 ; HKEY_CURRENT_USER, widened as a handle
!define PATH_READ_AND_WRITE 3
!define PATH_NOT_FOUND 2
!define PATH_EXPANDABLE 2

; CHANGE names a macro that edits the buffer $1, which holds ";VALUE;", or ";" for no value. It
; finds $INSTDIR's entry at $5, which is 0 if there is none.
!macro EditUserPath CHANGE
  System::Store S
  System::Call 'advapi32::RegCreateKeyExW(p ${PATH_USER_KEY}, w "Environment", i 0, p 0, i 0, \
    i ${PATH_READ_AND_WRITE}, p 0, *p .r0, p 0) i .r4'
  ${If} $4 = 0
    !insertmacro ReadUserPath
    ${If} $4 = 0
      System::Call 'shlwapi::StrStrIW(p r1, w ";$INSTDIR;") p .r5'
      !insertmacro ${CHANGE}
      !insertmacro WriteUserPath
    ${EndIf}
    System::Free $1
    System::Call 'advapi32::RegCloseKey(p r0)'
  ${EndIf}
  ${If} $4 = 0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
  ${Else}
    MessageBox MB_ICONEXCLAMATION "Your PATH could not be changed (error $4). The berth command \
      is in $INSTDIR: change PATH by hand, under Environment Variables in Settings." /SD IDOK
  ${EndIf}
  System::Store L
!macroend

; From the key $0 to the buffer $1, with the value itself at $6 and its type in $2. $4 is the error.
!macro ReadUserPath
  System::Call 'advapi32::RegQueryValueExW(p r0, w "Path", p 0, p 0, p 0, *i 0 r3) i'
  IntOp $4 ${NSIS_MAX_STRLEN} * 4
  IntOp $4 $4 + $3
  System::Alloc $4
  Pop $1
  IntPtrOp $6 $1 + 2
  System::Call 'kernel32::lstrcpyW(p r1, w ";")'
  System::Call 'advapi32::RegQueryValueExW(p r0, w "Path", p 0, *i .r2, p r6, *i r3) i .r4'
  ${If} $4 = ${PATH_NOT_FOUND}
    StrCpy $2 ${PATH_EXPANDABLE}
    StrCpy $4 0
  ${EndIf}
  System::Call 'kernel32::lstrlenW(p r6) i .r3'
  ${If} $3 > 0
    System::Call 'kernel32::lstrcatW(p r1, w ";")'
  ${EndIf}
!macroend

!macro WriteUserPath
  System::Call 'kernel32::lstrlenW(p r6) i .r3'
  ${If} $3 = 0
    DeleteRegValue HKCU "Environment" "Path"
  ${Else}
    ; The last semicolon becomes the final zero.
    IntOp $3 $3 * 2
    IntPtrOp $7 $1 + $3
    System::Call '*$7(&i2 0)'
    System::Call 'advapi32::RegSetValueExW(p r0, w "Path", i 0, i r2, p r6, i r3) i .r4'
  ${EndIf}
!macroend

!macro AddEntry
  ${If} $5 P= 0
    System::Call 'kernel32::lstrcatW(p r1, w "$INSTDIR;")'
  ${EndIf}
!macroend

!macro RemoveEntry
  ${If} $5 P<> 0
    StrLen $3 ";$INSTDIR"
    IntOp $3 $3 * 2
    IntPtrOp $7 $5 + $3
    System::Call 'kernel32::lstrlenW(p r7) i .r3'
    IntOp $3 $3 + 1
    IntOp $3 $3 * 2
    System::Call 'kernel32::RtlMoveMemory(p r5, p r7, p r3)'
  ${EndIf}
!macroend
