# Scripts stop at a failure and name its line; HLO may stand among their commands.
--- file inner.hlorc
:echo inner
:load missing.hlo
:echo not reached
--- file outer.hlorc
# A comment, then a blank line.

:replay inner.hlorc
--- file ping.hlorc
:replay pong.hlorc
--- file pong.hlorc
:replay ./ping.hlorc
--- file quits.hlorc
:echo first
:quit
:echo not reached
--- file pasted.hlorc
// from a test file
HloModule m, is_scheduled=true

FileNames
1 "a } b.py"

stats {
  /* } */ step = f32[] parameter(0)
}

ENTRY e {
  x = f32[] parameter(0), metadata={op_name="{"} // {
  ROOT y = f32[] call(x), to_apply=stats
}
# The colon is optional here too.
echo after the module
undo = f32[] negate(f32[] p)
modules
--- file cut.hlorc
:echo before
ENTRY e {
  x = f32[] parameter(0)
:echo not reached
--- file both.hlo
HloModule first
ENTRY e { x = f32[] parameter(0) }
// -----
HloModule second
ENTRY e { y = s32[] parameter(0) }
--- transcript
$ hlosh outer.hlorc
$ hlosh ping.hlorc
$ hlosh quits.hlorc -c ':echo not reached'
$ hlosh pasted.hlorc
$ hlosh cut.hlorc
$ hlosh --json -c ':replay outer.hlorc'
hlosh> :replay pasted.hlorc > log
$ head -2 log
hlosh> :load -

# A file of several modules.
$ hlosh
hlosh> :load both.hlo --as x
hlosh> :load both.hlo --module secnod
hlosh> :load both.hlo
hlosh> :load both.hlo --module second --as again
hlosh> :use first
hlosh> :modules
