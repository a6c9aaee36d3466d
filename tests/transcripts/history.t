# Undo, redo and goto move in a tree; nothing is overwritten.
--- transcript
hlosh> :log
error: no module is loaded; try :load FILE, or paste HLO text
hlosh> :undo
error: no module is loaded; try :load FILE, or paste HLO text
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :undo
error: there is nothing to undo; :log --all lists the revisions
hlosh> :diff
error: revision 1 has nothing before it; run a pass, or name a revision or module to compare with
hlosh> :tag start
start is revision 1 (input)
hlosh> :run cse,dce
cse: 1 instruction removed, 48 left (revision 2)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
dce: 5 instructions removed, 43 left (revision 3)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
hlosh> :undo 5
error: only 2 revisions to undo; try :undo 2
hlosh> :undo 2
now at revision 1 (input)
hlosh> :log
  rev  pass   instructions  copies  collectives
*   1  input            49       0            3  [start]
and 2 revisions ahead or on other branches: :log --all
hlosh> :redo 3
error: only 2 revisions to redo; try :redo 2
hlosh> :redo
now at revision 2 (cse)
hlosh> :goto start
now at revision 1 (input)
hlosh> :step dce 2
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
2  unused  %size: nothing reads it, and it has no side effect
   - %size = f32[16,32]{1,0} abs(%error)
dce: at step 2 of 3
hlosh> :diff
revision 1 (input) -> step 2 of revision 4 (dce): 0 added, 2 removed, 0 changed
removed in main
  - %size = f32[16,32]{1,0} abs(%error)
  - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
hlosh> :back
took back 2  unused  %size: nothing reads it, and it has no side effect
dce: at step 1 of 3
hlosh> :run cse
cse: 1 instruction removed, 47 left (revision 5)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
hlosh> :tag start
start is revision 5 (cse); it was revision 1
hlosh> :log --all
  rev  pass   instructions      copies  collectives
    1  input            49           0            3
    2  cse              48  -1       0            3
    3  dce              43  -5       0            3
    4  dce              44  -5       0            3  from 1  waiting at step 1 of 3
*   5  cse              47           0            3  from step 1 of 4  [start]
hlosh> :goto @~1
now at step 1 of revision 4 (dce)
hlosh> :abort
aborted; now at revision 1
hlosh> :redo
now at revision 2 (cse)
hlosh> :goto dec
error: no tag, pass run or module is named 'dec'; did you mean 'dce'?
hlosh> :goto 99
error: train_step has no revision 99: its last is 5; :log --all lists them
hlosh> :goto @~9
error: revision 2 has 1 revision before it; :log lists them
hlosh> :goto @~x
error: 'x' after '~' is not a number of revisions; try @~1
hlosh> :goto train_stp@1
error: no module is named 'train_stp'; did you mean 'train_step'?
hlosh> :tag 12
error: '12' cannot be a name; use letters, digits, '_', '.' and '-', but not digits alone or '-' first
hlosh> :tag a@b
error: 'a@b' cannot be a name; use letters, digits, '_', '.' and '-', but not digits alone or '-' first
hlosh> :load examples/train_step.hlo --as other
other: 5 computations, 49 instructions
hlosh> :diff train_step@1 other
train_step@1 (input) -> revision 1 (input)
peak, flops, bytes accessed, bytes sent and copies the same
instructions: no difference
hlosh> :goto train_step@start~1
now at step 1 of revision 4 (dce)
hlosh> :sql SELECT name, current FROM modules WHERE current > 1
name        current
train_step  4
hlosh> :sql "SELECT 1.5 AS x, NULL AS y, x'0102' AS z"
x    y  z
1.5     (2 bytes)
hlosh> :sql SELECT * FROM tags WHERE 0
no rows of module, name, revision
hlosh> :sql SELECT * FROM tag
error: no such table: tag; :help sql lists the tables
hlosh> :sql DELETE FROM tags
error: :sql only reads the history; give it a SELECT
$ hlosh --json examples/train_step.hlo -c ':run cse' -c :log -c :diff -c :undo -c ':sql SELECT pass FROM revisions'
{"command":"run","ok":true,"runs":[{"pass":"cse","revision":2,"summary":"1 instruction removed, 48 left","changed":true,"steps":1,"added":0,"removed":1,"instructions":48,"cost":{"before":{"flops":1174544,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":1024237,"bytes_sent":110598},"after":{"flops":1174032,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":1018093,"bytes_sent":110598}}}],"steps":[],"pass":"cse","cursor":1,"total":1,"ms":0,"work_ms":0}
{"command":"log","ok":true,"revisions":[{"revision":1,"parent":null,"pass":"input","instructions":49,"copies":0,"collectives":3,"current":false,"steps":0,"cursor":0,"parent_cursor":0,"aborted":false,"tags":[],"path":"examples/train_step.hlo","gap":null},{"revision":2,"parent":1,"pass":"cse","instructions":48,"copies":0,"collectives":3,"current":true,"steps":1,"cursor":1,"parent_cursor":0,"aborted":false,"tags":[],"path":null,"gap":null}],"ms":0,"work_ms":0}
{"command":"diff","ok":true,"before":"revision 1 (input)","after":"revision 2 (cse)","added":[],"removed":[{"computation":"main","instruction":"error.1","opcode":"subtract"}],"changed":[{"computation":"main","instruction":"squared","opcode":"multiply","how":["operand"],"was":{"computation":"main","instruction":"squared","opcode":"multiply"}}],"header_changed":false,"rescheduled":[],"reordered":false,"cost":{"before":{"flops":1174544,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":1024237,"bytes_sent":110598,"peak_bytes":38940,"copies":0,"kernels":null},"after":{"flops":1174032,"partial":[],"exact":true,"bounds":{},"transcendentals":0,"bytes_accessed":1018093,"bytes_sent":110598,"peak_bytes":38940,"copies":0,"kernels":null}},"ms":0,"work_ms":0}
{"command":"undo","ok":true,"module":"train_step","revision":1,"pass":"input","ms":0,"work_ms":0}
{"command":"sql","ok":true,"columns":["pass"],"rows":[["input"],["cse"]],"ms":0,"work_ms":0}
