# shellcheck shell=bash
# Bash completion for clwb and clworkbench. clwb's verbs and options are read from its --help, so they cannot drift.

_clwb_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

_clwb() {
    # shellcheck disable=SC2034 # _init_completion sets all four
    local cur prev words cword program help value word
    _init_completion || return
    # What follows "clwb capture ... --" is a command line of its own.
    for ((word = 2; word < COMP_CWORD; word++)); do
        if [[ ${words[1]} == capture && ${COMP_WORDS[word]} == -- ]]; then
            _command_offset $((word + 1))
            return
        fi
    done
    program=${1/#\~\//$HOME/}
    if ((cword == 1)); then
        help=$("$program" --help 2>/dev/null)
    else
        help=$("$program" "${words[1]}" --help 2>/dev/null) || return
    fi
    # The help follows an option that takes a value with one space and the value's name or choices.
    value=$(awk -v option="$prev" 'index($0, "  " option " ") == 1 { print substr($0, length(option) + 4) }' <<<"$help")
    value=${value%% *}

    if [[ $prev == --device || $prev == --against ]]; then
        _clwb_offer "auto gpu cpu"
    elif [[ $value == *'{'* || $value == *'|'* ]]; then
        value=${value#*\{}
        _clwb_offer "${value//[,|\}]/ }"
    elif [[ $value == HOST ]]; then
        _known_hosts_real -a -- "$cur"
    elif [[ $value == DIR ]]; then
        _filedir -d
    elif [[ $value == FILE ]]; then
        _filedir
    elif [[ $value == [[:upper:]][[:upper:]]* ]]; then
        return
    elif [[ $cur == -* ]]; then
        _clwb_offer "$(sed -nE 's/^  (-.,)?(--[^ ]+).*/\2/p' <<<"$help")"
    elif ((cword == 1)); then
        _clwb_offer "$(sed -nE '/^Subcommands:/,/^$/s/^  ([^ ]+).*/\1/p' <<<"$help")"
    elif [[ $help == *Positionals:* ]]; then
        _filedir '@(json|cl)'
    fi
}

_clworkbench() {
    # shellcheck disable=SC2034
    local cur prev words cword
    _init_completion || return
    if [[ $cur == -* ]]; then
        _clwb_offer "--help --help-all --version"
    else
        _filedir '@(json|cl)'
    fi
}

complete -F _clwb clwb
complete -F _clworkbench clworkbench
