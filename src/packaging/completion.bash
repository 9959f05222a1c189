# shellcheck shell=bash
# Completion for phase(1). The words come from the command's own help, so they are never out of date.

# The first words of the list under a heading.
_phase_listed() {
    sed -n "/^$1:/,/^\$/s/^  \([a-z][a-z]*\) .*/\1/p"
}

_phase() {
    local command=$1 word=$2 previous=$3 words=
    if ((COMP_CWORD == 1)); then
        words="$("$command" --help | _phase_listed Commands) --help --version"
    elif ((COMP_CWORD == 2)) && [[ $previous == tau && $word != -* ]]; then
        words='f90 f77 cc cxx compiler variable'
    elif [[ $previous == --view ]]; then
        words=$("$command" report --help | _phase_listed Views)
    elif [[ $previous == --format ]]; then
        words=$("$command" "${COMP_WORDS[1]}" --help 2>/dev/null | _phase_listed Formats)
    elif [[ $previous == --only ]]; then
        words="time heap"
    elif [[ $word == -* ]]; then
        words="$("$command" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+') --help"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
}

complete -o bashdefault -o default -F _phase phase
