# Completion of hlosh's command line for bash. With no match, bash offers file names.

_hlosh() {
	local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices='' lead=''

	# Bash makes the = of --passes=A a word of its own.
	if [[ $word == = ]]; then
		word=''
	elif [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi

	if [[ $previous == --passes ]]; then
		choices=$("$1" --list-passes)
		lead=${word%"${word##*,}"}
	elif [[ $previous == -c || $previous == --command ]]; then
		choices=$("$1" -c :help | awk '/^  :/ { print substr($1, 2) }')
	elif [[ $word == -* ]]; then
		choices='--command --interactive --session --resume --json --passes --output --list-passes --no-rc
			--inspect --module --force --version --help'
	fi
	mapfile -t COMPREPLY < <(compgen -P "$lead" -W "$choices" -- "${word#"$lead"}")
}

complete -o default -F _hlosh hlosh
