#!/bin/bash
# reference.sh FOSSICK   checks what is made from the command and settings tables and from po/, and
#                        that the changelog starts with the program's version
set -euo pipefail
fossick=$1
cd "$(dirname "$0")/.."

for page in commands.md settings.md; do
    if ! "$fossick" reference $page | diff -u docs/$page -; then
        echo "docs/$page is stale; run: fossick reference $page > docs/$page"
        exit 1
    fi
done

expect() {
    [[ $1 == *"$2"* ]] || { echo "\"$1\" lacks \"$2\"" && exit 1; }
}

completions() {
    COMP_WORDS=(fossick "$@")
    COMP_CWORD=$#
    _fossick
    echo "${COMPREPLY[*]}"
}

expect "$("$fossick" --version)" "$(sed -n '/^## /{s///p;q}' CHANGELOG.md)"

eval "$("$fossick" reference bash)"
expect "$(completions disc)" discover
expect "$(completions folder ren)" rename
expect "$(completions discover --k)" --keep-all
expect "$(completions similar 7 --by '')" "content size images"
expect "$("$fossick" reference fossick.1)" 'keep\-all'

po/update --check
expect "$(LC_ALL=en_US.UTF-8 LANGUAGE=de "$fossick" help list)" "Die Seiten auflisten."
expect "$(LC_ALL=en_US.UTF-8 LANGUAGE=fr "$fossick" help list)" "List the pages."
