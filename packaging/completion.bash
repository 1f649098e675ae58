# shellcheck shell=bash
# Completes bpfhunt's subcommands and options, which it reads from --help.

_bpfhunt() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if [ "$COMP_CWORD" = 1 ]; then
    choices=$("$1" --help | sed -n '/^Subcommands/,$s/^  \([a-z][a-z]*\) .*/\1/p')
  elif [ "$3" = --toolchain ]; then
    choices="builtin $(compgen -c clang- | sed -n 's/^clang-\([0-9]*\)$/\1/p')"
  elif [ "$3" = --generator ]; then
    choices=$("$1" gen --generator '?' 2>&1 | sed 's/.*choose from//; s/,//g')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _bpfhunt bpfhunt
