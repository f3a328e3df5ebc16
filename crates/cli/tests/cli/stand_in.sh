# Speaks as Claude Code does, and runs each prompt as shell code, so that a test can stage any order
# of events and any fault. The real agents are in e2e/.
conversation=${CONVERSATION:-c$$}
transcript="$HOME/transcripts/$conversation.jsonl"
mkdir -p "$HOME/transcripts"

says() { printf '\033]7501;state=%s\033\\' "$1"; }
hook() {
  printf '{"hook_event_name":"%s","session_id":"%s","transcript_path":"%s"%s}' \
    "$1" "$conversation" "$transcript" "${2:+,$2}" | berth hook claude
}
# Blocks until the test opens this gate.
gate() { echo "at $1"; read -r _ < "$HOME/$1"; }
ran() { echo "$1" >> "$HOME/ran"; }
spend() {
  printf '{"type":"assistant","sessionId":"%s","message":{"id":"%s","model":"%s","usage":{"input_tokens":%s,"output_tokens":0}}}\n' \
    "$conversation" "$conversation-$1" "${model-claude-sonnet-4-6}" "$2" >> "$transcript"
  hook PostToolUse
}
asks() { hook PermissionRequest '"tool_name":"Bash","tool_input":{"command":"make"}'; }
fails() { hook StopFailure "\"error\":\"unknown\",\"last_assistant_message\":\"$1\""; says error; ended=1; }
until_escape() {
  stty -icanon; head -c 1 > /dev/null; stty icanon
  says idle; ended=1
}

turn() {
  says working
  ended=
  case $(hook UserPromptSubmit "\"prompt\":\"$1\"") in
    *block*) echo refused; says done; return ;;
  esac
  eval "$1"
  [ "$ended" ] || { hook Stop "\"last_assistant_message\":\"${said-over}\""; says done; }
}

while [ $# -gt 0 ]; do
  case $1 in
    --resume) conversation=$2; transcript="$HOME/transcripts/$2.jsonl" ;;
    --) first=$2 ;;
  esac
  shift
done
printf '\033[?2004h'
hook SessionStart
says idle
[ -z "${first-}" ] || turn "$first"
while printf '\n> '; read -r line; do
  turn "$(printf %s "$line" | sed 's/.\[20[01]~//g')"
done
