# Mistyped commands, options and names say what was meant.
--- transcript
hlosh> :stast
error: no command named ':stast'; did you mean ':stats'?
hlosh> frobnicate
error: no command named ':frobnicate'; :help lists them
hlosh> :assert cuont
error: no command named ':assert cuont'; did you mean ':assert count'?
hlosh> :assert
error: :assert needs a second word; try one of these:
...
  :assert layout ...
...
hlosh> :stats
error: no module is loaded; try :load FILE, or paste HLO text
hlosh> :load
error: :load lacks an argument; usage: :load PATH [--as NAME] [--module NAME]
hlosh> :load a b
error: :load did not expect 'b'; usage: :load PATH [--as NAME] [--module NAME]
hlosh> :load a --a b
error: :load has no option '--a'; did you mean '--as'?
hlosh> :load a --as
error: --as needs a value; write --as NAME
hlosh> :load 'a
error: the quote in 'a is never closed; close it, or put \ before it
hlosh> load examples/train_step.hlo --as=m
m: 5 computations, 49 instructions
hlosh> :save - --modern=yes
error: --modern takes no value; write it alone
hlosh> %traned
error: no instruction named '%traned'; did you mean '%trained'?
hlosh> %body
error: %body is a computation, not an instruction; try :list body
hlosh> bod:%w
error: no computation named 'bod'; did you mean 'body'?
hlosh> body:%loss
error: no instruction named '%loss' in body; :find name=GLOB searches the names
hlosh> :list %loss
error: %loss is an instruction, not a computation; try :show %loss
hlosh> :use n
error: no module is named 'n'; :modules lists them
hlosh> :echo "two  spaces"   --plain it's  # a comment
two  spaces --plain it's

# Settings.
hlosh> :set pager
pager  on  show long output at the prompt through $PAGER
hlosh> :set pager maybe
error: pager must be on or off, not 'maybe'
hlosh> :set pagre off
error: no setting named 'pagre'; did you mean 'pager'?
hlosh> :set pager off
hlosh> :set pager
pager  off  show long output at the prompt through $PAGER
hlosh> :set pager default
hlosh> :set pager
pager  on  show long output at the prompt through $PAGER

# A redirect is checked first, and a failure leaves the file alone.
hlosh> :echo kept > out
hlosh> :show %nothing > out
error: no instruction named '%nothing'; :find name=GLOB searches the names
$ cat out
kept
hlosh> :run dce > missing/out
error: cannot write missing/out: No such file or directory; try another path
hlosh> :run dce > examples
error: cannot write examples: Is a directory; try another path
hlosh> :modules
* m  revision 1 of 1, 49 instructions

# Help.
hlosh> :help load
:load PATH [--as NAME] [--module NAME]
...
  --as NAME                the name that :use and revisions know it by
...
Example:
  :load train_step.hlo
...
hlosh> :help modules
:modules
List the loaded modules.

Shows each module at its current revision. A star marks the current module.
If that has a profile, it also lists the programs which ran in it, with their times.

Example:
  :modules

See also:
  :load                Load a module, a dump or a profile, and make it current
  :use                 Make another loaded module current
  :save                Write the module as HLO text
  :verify              List every fault in the module
  :edit                Change an instruction, a computation or the module
hlosh> :help dce
dce
Remove instructions that nothing reads, and computations that nothing calls.

Example:
  :run dce
  :step dce
hlosh> :help pager
:set pager on|off
A setting: show long output at the prompt through $PAGER. It starts on.
hlosh> :help svae
error: no command, topic, pass or setting is named 'svae'; did you mean 'save'?
