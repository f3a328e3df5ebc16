# Reports each line that it reads as its state, and runs no hook: the recording does that for it.
# Its output comes before the report, so a client that has heard that knows what the screen shows.
printf '%s\n' "$@" > ~/"launch-${0##*/}"
env >> ~/"launch-${0##*/}"
says() { printf '\e]7501;state=%s\e\\' "$1"; }

trap '' INT
printf '\e[?2004h\e]0;Listening\a\e[1mListening\e[m\n> '
says idle
while read -r line; do
  [[ $line =~ [a-z:=]{4,} ]]
  printf 'Heard: %s\a\n> ' "$BASH_REMATCH"
  says "$BASH_REMATCH"
done
