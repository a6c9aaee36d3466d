# Several modules, pasted text, a protected file and a failing script.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :load examples/train_step.hlo --as spare
spare: 5 computations, 49 instructions
hlosh> :use train_step
now at train_step@1
hlosh> :modules
* train_step  revision 1 of 1, 49 instructions
  spare       revision 1 of 1, 49 instructions
hlosh> :save copy.hlo
wrote copy.hlo (5.2 KiB)
hlosh> :show %traned
error: no instruction named '%traned'; did you mean '%trained'?
hlosh> HloModule tiny
...> ENTRY main {
...>   x = f32[4] parameter(0)
...>   ROOT y = f32[4] negate(x)
...> }
tiny: 1 computation, 2 instructions
$ hlosh copy.hlo
hlosh> :list > copy.hlo
error: copy.hlo was loaded as a module, which would be lost; name another file, or remove it first
hlosh> :run dce
...
hlosh> :save copy.hlo
wrote copy.hlo (... KiB)
$ echo ':assert count op=all-reduce <= 2' > budget.hlorc
$ hlosh examples/train_step.hlo budget.hlorc
error: budget.hlorc:1: assertion failed: found 3 instructions, expected at most 2
[exit 1]
$ hlosh --json -c ':load examples/train_step.hlo'
{"command":"load","ok":true,"modules":["train_step"],"module":"train_step","computations":5,"instructions":49,"backend":"unknown","fragment":false,"skipped_lines":0,"assumed":[],"ms":0,"work_ms":0}
