# Mistyped commands, options and names say what was meant.
--- transcript
hlosh> :stast
hlosh> frobnicate
hlosh> :assert cuont
hlosh> :assert
hlosh> :stats
hlosh> :load
hlosh> :load a b
hlosh> :load a --a b
hlosh> :load a --as
hlosh> :load 'a
hlosh> load examples/train_step.hlo --as=m
hlosh> :save - --modern=yes
hlosh> %traned
hlosh> %body
hlosh> bod:%w
hlosh> body:%loss
hlosh> :list %loss
hlosh> :use n
hlosh> :echo it's --plain   "two  spaces"  # a comment

# Settings.
hlosh> :set pager
hlosh> :set pager maybe
hlosh> :set pagre off
hlosh> :set pager off
hlosh> :set pager
hlosh> :set pager default
hlosh> :set pager

# A redirect is checked first, and a failure leaves the file alone.
hlosh> :echo kept > out
hlosh> :show %nothing > out
$ cat out
hlosh> :run dce > missing/out
hlosh> :run dce > examples
hlosh> :modules

# Help.
hlosh> :help save
hlosh> :help modules
hlosh> :help dce
hlosh> :help pager
hlosh> :help svae
