# Prints what an interactive zsh offers when Tab is pressed after LINE.
# Usage: zsh complete.zsh COMPLETIONS_FOLDER LINE
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; LISTMAX=999; PS1="
zpty -w shell 'finish() { zle -I; print "END""ED" }'
zpty -w shell 'zle -N finish; bindkey ^I list-choices; bindkey ^F finish; print "REA""DY"'
zpty -r shell text '*READY*'
zpty -w -n shell "$2"$'\t\C-f'
zpty -r shell text '*ENDED*'
zpty -d shell
print -r -- $text
