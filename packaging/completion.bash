# shellcheck shell=bash
# Where the program offers no word, Bash completes the names of files.

_voxwright_cli() {
  local words
  # Bash's own list of words is also cut at colons and equals signs.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} != " " ]] || words+=("")
  mapfile -t COMPREPLY < <(voxwright-cli complete -- "${words[@]:1}" 2>/dev/null)
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
  # It replaces only what follows the last of those.
  local kept=${words[-1]%"${words[-1]##*[:=]}"}
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}

_voxwright() {
  [[ $2 != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$(voxwright --help | grep -o -- '--[a-z-]*')" -- "$2")
}

complete -o default -F _voxwright_cli voxwright-cli
complete -o default -F _voxwright voxwright
