# shellcheck shell=bash
# Completion for matpow_gpu. The commands, flags and choices are read from its help, so they are
# always those of the version that is installed.

_matpow_gpu() {
    local program=${1/#\~\//$HOME/} word=$2 before=$3 commands topic=walk help value i
    commands=$("$program" --help 2>/dev/null | sed -n '/^Examples/q; s/^  \([a-z]\{1,\}\) .*/\1/p')
    for ((i = COMP_CWORD - 1; i > 0; i--)); do
        [[ $'\n'$commands$'\n' == *$'\n'"${COMP_WORDS[i]}"$'\n'* ]] && topic=${COMP_WORDS[i]}
    done
    help=$("$program" help "$topic" 2>/dev/null | sed 's/^  -., /  /')

    # Bash splits --flag=value into three words.
    [[ $word == = ]] && word=
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $before == -o ]] && before=--output
    value=$(flag=$before awk '$1 == ENVIRON["flag"] && /^  --[^ ]+ [^ ]/ { print $2 }' <<<"$help")

    local words='' files=''
    case $before:$value in
    --semiring:?*) words='real min-plus max-plus max-times max-min bool log' ;;
    --device:?*) words='auto cuda cpu' ;;
    *:*FILE* | *:DIR) files=yes ;;
    *:*\|* | *:f64) words=${value//|/ } ;;
    *:?*) ;;
    help:) words=$commands ;;
    *)
        if [[ $word == -* ]]; then
            words=$(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help")
        else
            files=yes
            ((COMP_CWORD == 1)) && words="$commands help"
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word"; [[ $files ]] && compgen -f -- "$word")
}

complete -o filenames -F _matpow_gpu matpow_gpu
