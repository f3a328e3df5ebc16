#!/bin/sh
# Stands in for another system's C compiler and archiver by making empty outputs. Clippy never
# links, so it needs no more; a real build must never use this.
previous=
for argument; do
  [ "$previous" = -o ] && : > "$argument"
  case $argument in
    -Fo*) : > "${argument#-Fo}" ;;
    -out:*) : > "${argument#-out:}" ;;
    *.a) : > "$argument" ;;
  esac
  previous=$argument
done
exit 0
