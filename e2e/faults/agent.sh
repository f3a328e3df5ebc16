# What the stand-in does in a fault run. It notes each thing in the ledger once that has succeeded.
note() { echo "$*" >> ~/ledger/notes; }

# Nothing is ever written to this pipe, so reading it is a sleep that starts no process.
exec {quiet}<> ~/ledger/quiet
rest() { read -rt "$1" -u "$quiet"; }

bill() {
  note spending "$BERTH_TASK" "$conversation" "$1" "$2"
  spend "$1" "$2" && note spent "$conversation" "$1"
}

# Takes the prompt's number, the tokens to spend, the seconds to think, and whether to commit.
work() {
  local file=$BERTH_TASK-$(($1 % 3)).txt
  note ran "$1"
  bill "$1-first" "$2"
  printf '\nline %s\n' "$1" >> "$file" && note wrote "$BERTH_TASK" "$file" "$1"
  hook PostToolUse > /dev/null
  rest "$3"
  if [[ $4 == commit ]]; then
    note committing "$BERTH_TASK" "$1"
    git add --all && git commit --quiet --message "Prompt $1" && note committed "$BERTH_TASK" "$1"
  fi
  bill "$1-last" 1
}

# Numbers its lines above the input, and outlives its terminal as a development server would.
tick() {
  local count=1 pause=0.1
  # The window shows these tasks, and with no GPU each line costs it dearly.
  [[ $PWD != */task-1 && $PWD != */outpost ]] || pause=0.5
  trap '' HUP
  while :; do
    printf '\r\e[Ktick %s\n> ' $count && echo "$((count++)) $EPOCHREALTIME" >> ~/ledger/"$BERTH_SESSION".ticks
    rest $pause
  done
}

: > ~/ledger/"$BERTH_SESSION".ticks
tick &
note started "$BERTH_TASK" "$BERTH_SESSION" $$ $PPID $!
