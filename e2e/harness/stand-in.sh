# Speaks as Claude Code does, and runs each prompt as shell code. It starts no program but
# `berth hook`, so that thousands of turns are cheap. `~/stand-in.rc` may add to it.
conversation=$BERTH_SESSION
first=
while (($# > 0)); do
  [[ $1 != --resume ]] || conversation=$2
  [[ $1 != -- ]] || first=$2
  shift
done
transcript=~/transcripts/$conversation.jsonl

says() { printf '\e]7501;state=%s\e\\' "$1"; }
# Takes the event, and any further fields as JSON.
hook() {
  local about="\"session_id\":\"$conversation\",\"transcript_path\":\"$transcript\""
  berth hook claude <<< "{\"hook_event_name\":\"$1\",$about${2:+,$2}}"
}
# Takes an id for the call, and its input tokens. The core reads it at the next hook.
spend() {
  local usage="\"usage\":{\"input_tokens\":$2,\"output_tokens\":0}"
  local message="{\"id\":\"$conversation-$1\",\"model\":\"claude-sonnet-4-6\",$usage}"
  echo "{\"type\":\"assistant\",\"sessionId\":\"$conversation\",\"message\":$message}" >> "$transcript"
}
asks() {
  says blocked:kind=permission
  hook PermissionRequest '"tool_name":"Bash","tool_input":{"command":"make"}' > /dev/null
  says working
}
fails() { hook StopFailure '"error":"unknown"'; says error; ended=1; }
until_escape() { read -rs -d $'\e'; says idle; ended=1; }

turn() {
  local quoted=${1//\\/\\\\} ended=
  says working
  hook UserPromptSubmit "\"prompt\":\"${quoted//\"/\\\"}\"" > /dev/null
  eval "$1"
  [[ $ended ]] || { hook Stop '"last_assistant_message":"Done."'; says done; }
}

[[ ! -e ~/stand-in.rc ]] || source ~/stand-in.rc
# Berth clears Claude Code's input with Ctrl+C, as after an Esc that came once the turn had ended.
trap 'printf "\n> "' INT
printf '\e[?2004h'
hook SessionStart
says idle
[[ -z $first ]] || turn "$first"
while printf '\n> '; read -r line; do
  turn "${line//$'\e['20[01]~/}"
done
