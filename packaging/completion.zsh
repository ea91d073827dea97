#compdef voxwright-cli

local -a offers
offers=(${(f)"$(voxwright-cli complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -S '' -- ${(M)offers:#*=}
compadd -- ${offers:#*=}
_files
