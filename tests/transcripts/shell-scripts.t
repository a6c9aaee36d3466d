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
FunctionNames
FileLocations
StackFrames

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
inner
error: outer.hlorc:3: inner.hlorc:2: cannot open missing.hlo: No such file or directory
[exit 1]
$ hlosh ping.hlorc
error: ping.hlorc:1: pong.hlorc:1: ./ping.hlorc is already running; a script cannot replay itself
[exit 1]
$ hlosh quits.hlorc -c ':echo not reached'
first
$ hlosh pasted.hlorc
m: 2 computations, 3 instructions
after the module
module_main: 1 computation, 2 instructions
  m            revision 1 of 1, 3 instructions
* module_main  revision 1 of 1, 2 instructions
$ hlosh cut.hlorc
before
module_e: 1 computation, 2 instructions
it is a fragment, so totals are lower bounds; :find op=missing lists the gaps
<pasted>: the text is cut off at line 2
not reached
$ hlosh --json -c ':replay outer.hlorc'
{"command":"echo","ok":true,"text":"inner","ms":0,"work_ms":0}
{"command":"load","ok":false,"error":"cannot open missing.hlo: No such file or directory","ms":0,"work_ms":0}
{"command":"replay","ok":false,"error":"inner.hlorc:2: cannot open missing.hlo: No such file or directory","path":"inner.hlorc","ms":0,"work_ms":0}
{"command":"replay","ok":false,"error":"outer.hlorc:3: inner.hlorc:2: cannot open missing.hlo: No such file or directory","path":"outer.hlorc","ms":0,"work_ms":0}
error: outer.hlorc:3: inner.hlorc:2: cannot open missing.hlo: No such file or directory
[exit 1]
hlosh> :replay pasted.hlorc > log
$ head -2 log
m: 2 computations, 3 instructions
after the module
hlosh> :load -
error: standard input holds the commands; put the HLO itself among them

# A file of several modules.
$ hlosh
hlosh> :load both.hlo --as x
error: both.hlo holds 2 modules, and --as names one; pick it with --module NAME
hlosh> :load both.hlo --module secnod
error: both.hlo has no module named 'secnod'; did you mean 'second'?
hlosh> :load both.hlo
first: 1 computation, 1 instruction
second: 1 computation, 1 instruction
hlosh> :load both.hlo --module second --as again
again: 1 computation, 1 instruction
hlosh> :use first
now at first@1
hlosh> :modules
* first   revision 1 of 1, 1 instruction
  second  revision 1 of 1, 1 instruction
  again   revision 1 of 1, 1 instruction
