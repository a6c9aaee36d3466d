# Stepping, chains, the ranking of copies, pins and guides.
--- file m.hlo
HloModule m, entry_computation_layout={(f32[4,8]{0,1}, f32[8,8]{1,0})->f32[4,8]{1,0}}
more {
  s = (s32[], f32[4,8], f32[8,8]) parameter(0)
  i = s32[] get-tuple-element(s), index=0
  n = s32[] constant(10)
  ROOT go = pred[] compare(i, n), direction=LT
}
body {
  t = (s32[], f32[4,8], f32[8,8]) parameter(0)
  j = s32[] get-tuple-element(t), index=0
  one = s32[] constant(1)
  k = s32[] add(j, one)
  h = f32[4,8] get-tuple-element(t), index=1
  w = f32[8,8] get-tuple-element(t), index=2
  wt = f32[8,8] transpose(w), dimensions={1,0}, metadata={source_file="net.py" source_line=7}
  d = f32[4,8] dot(h, wt), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  ROOT next = (s32[], f32[4,8], f32[8,8]) tuple(k, d, w)
}
ENTRY main {
  x = f32[4,8] parameter(0)
  weights = f32[8,8] parameter(1)
  a = f32[4,8] negate(x)
  b = f32[4,8] abs(a)
  c = f32[4,8] sqrt(b)
  zero = s32[] constant(0)
  first = (s32[], f32[4,8], f32[8,8]) tuple(zero, c, weights)
  loop = (s32[], f32[4,8], f32[8,8]) while(first), condition=more, body=body
  ROOT out = f32[4,8] get-tuple-element(loop), index=1
}
--- transcript
hlosh> :load m.hlo
m: 3 computations, 22 instructions
hlosh> :why layout %c
error: no layout assignment leads to this revision, so its layouts are as they were written; try :run layout-assignment, or :load XLA's dump folder
hlosh> :step layout-assignment 6
1  entry-layout  %x: parameter 0 gets {0,1}: the module's entry layout says so
2  entry-layout  %weights: parameter 1 gets {1,0}: the module's entry layout says so
3  entry-layout  %out: the result gets {1,0}: the module's entry layout says so
4  begin  %body: round 0; it has no signature yet, so it chooses for itself
5  default  %t in %body: element {1} gets {1,0} (optional): nothing constrains it, and the default is row-major
6  spread  %t in %body: {1,0} on element {1} (optional) is propagated, with 0 more waiting (from step 5)
layout-assignment: at step 6 of 80
hlosh> :layout
17 arrays, 0 not row-major, 9 undecided so far
arrays  layout             largest
     1  {1,0}   row-major  %h
     7  of rank 0 or 1, which have only one order
hlosh> :layout %next
%next
  {0} s32[]     a scalar
  {1} f32[4,8]  undecided
  {2} f32[8,8]  undecided
hlosh> :why layout %c
%c is undecided so far; :step goes on
hlosh> :continue
layout-assignment: 2 layouts changed, 1 copy added (revision 2)
cost: bytes accessed -4.8 KiB (-43.3%)
hlosh> :why layout %a
%a is {1,0}: a user needs this layout
  {1,0} passes through 2 elementwise instructions, %b to %c
  %loop wants operand 0{1} in {1,0}: a loop's state has the layout of its body's result
  %body has the result{1} in {1,0}: its computation got this layout when solved apart from its caller
  %d is {1,0}: nothing constrains it, and the default is row-major (net.py:7, inferred)
hlosh> :why layout %loop{1} --all
%loop{1} is {1,0}: a loop's state has the layout of its body's result
  %body has the result{1} in {1,0}: its computation got this layout when solved apart from its caller
  %d is {1,0}: nothing constrains it, and the default is row-major (net.py:7, inferred)
hlosh> :why layout %zero
%zero has no array of two or more dimensions, so there was nothing to decide
hlosh> :undo
undid 2 (layout-assignment); now at revision 1 (input)
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 2 layouts changed, 2 copies added (revision 3)
cost: bytes accessed +256 bytes (+2.3%)
hlosh> :save after.hlo
wrote after.hlo (1.3 KiB)
hlosh> :copies
2 copies, moving 2.6 KiB
    moved  runs  copy     shape     source    cause
  2.5 KiB    10  %copy    f32[8,8]  net.py:7  transpose (cpu-operand) meets dot (cpu-library)
128 bytes     1  %copy.1  f32[4,8]            parameter (entry-layout) meets negate (cpu-operand)

    moved  copies  cause
  2.5 KiB       1  transpose (cpu-operand) meets dot (cpu-library)
128 bytes       1  parameter (entry-layout) meets negate (cpu-operand)

    moved  copies  source
  2.5 KiB       1  net.py:7
128 bytes       1  (none)
hlosh> :assert copies == 2
hlosh> :assert copy-bytes < 1KiB
error: assertion failed: found 2,688 copied bytes, expected fewer than 1,024
hlosh> :why copy %d
error: %d is no copy; :copies lists them, and :why layout %d explains its layout
hlosh> :run dce
dce: nothing changed (revision 4)
hlosh> :why copy %copy
as of revision 3, cpu-layout-assignment
%copy turns f32[8,8] from {0,1} into {1,0}, 256 bytes in each of 10 runs, because
  %wt is {0,1}: then the transpose moves no data (net.py:7)
    %wt wants operand 0 in {1,0}: on CPU operands are row-major by default (net.py:7)
  %d wants operand 1 in {1,0}: on CPU a library dot is row-major (net.py:7, inferred)
to remove it, one of these
  make %wt row-major, and let %weights take any layout [tried: copies 2 -> 1, moving 2.6 KiB -> 128 bytes]
    :goto 1
    :pin body:%wt {1,0}
    :pin %weights free
    :run cpu-layout-assignment
  order the program's dimensions so that %d needs no transposed data [untried]
hlosh> :pin %wt {1,0}
pinned: %wt {1,0}
to see the effect, :goto 1 and run layout assignment again
hlosh> :pin %x free
pinned: %wt {1,0}
pinned: %x free
to see the effect, :goto 1 and run layout assignment again
hlosh> :goto 1
now at revision 1 (input)
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 5 layouts changed, 1 copy added (revision 5)
cost: bytes accessed -4.5 KiB (-41.0%)
against the last run: copies 2 -> 1, moving 2.6 KiB -> 256 bytes
hlosh> :check
same: revision 1 (input) and revision 5 (cpu-layout-assignment) agree exactly on 13 sets of random arguments
hlosh> :undo
undid 5 (cpu-layout-assignment); now at revision 1 (input)
hlosh> :unpin %wt
pinned: %x free
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 1 layout changed, 1 copy added (revision 6)
against the last run: copies 1 -> 1, moving 256 bytes -> 2.5 KiB
hlosh> :undo
undid 6 (cpu-layout-assignment); now at revision 1 (input)
hlosh> :pin %d column-major
pinned: %x free
pinned: %d column-major
hlosh> :run cpu-layout-assignment
error: a pin cannot hold:
  %d is {0,1}: you asked for it with :pin %d column-major
  %d is {1,0}: on CPU a library dot is row-major
take it back with :unpin, or pin a user of the value instead
hlosh> :pin %d free
error: only the entry's parameters and result can be set free; :unpin %d takes a pin back
hlosh> :pin %d {0}
error: %d has no array that {0} fits; see :layout %d
hlosh> :unpin %c
error: %c has no pin; :pin lists them
hlosh> :unpin
no pins
hlosh> :pin result {0,1}
pinned: result {0,1}
hlosh> :run cpu-layout-assignment
cpu-layout-assignment: 2 layouts changed, 3 copies added (revision 7)
cost: bytes accessed +512 bytes (+4.6%)
against the last run: copies 1 -> 3, moving 2.5 KiB -> 2.8 KiB
hlosh> :layout %copy.2
%copy.2  f32[4,8]{0,1}  column-major: dimension 0 is fastest
hlosh> :unpin result
no pins
hlosh> :goto 1
now at revision 1 (input)
hlosh> :run layout-assignment --guide after.hlo
layout-assignment: 2 layouts changed, 2 copies added (revision 8)
cost: bytes accessed +256 bytes (+2.3%)
guide: the rules fully derive 1 of 2 copies
hlosh> :why copy %copy
%copy turns f32[8,8] from {0,1} into {1,0}, 256 bytes in each of 10 runs, because
  %wt is {0,1}: then the transpose moves no data (net.py:7)
    %body has parameter 0{2} in {1,0}: its computation got this layout when solved apart from its caller
    %wt wants operand 0 in {1,0}: then the transpose moves no data (net.py:7)
    %wt is {0,1}: not derived: XLA chose it, by its backend or by a rule that hlosh lacks (net.py:7)
  %d wants operand 1 in {1,0}: not derived: XLA chose it, by its backend or by a rule that hlosh lacks (net.py:7, inferred)
hlosh could confirm no way to remove it
hlosh> :undo
undid 8 (layout-assignment); now at revision 1 (input)
hlosh> :run layout-assignment --guide examples/layout/cpu_topk.hlo
error: the guide lacks 22 of this module's 22 instructions; give the snapshot just after XLA's layout-assignment, and run on the one just before it
$ hlosh m.hlo --json -c ':run cpu-layout-assignment' -c ':why copy %copy' -c :copies | tail -n 2
{"command":"why","ok":true,"computation":"body","instruction":"copy","revision":2,"then":{"computation":"body","instruction":"copy","opcode":"copy"},"cause":"transpose (cpu-operand) meets dot (cpu-library)","bytes":256,"derived":true,"created_by":"cpu-layout-assignment","value":[{"computation":"body","instruction":"wt","opcode":"transpose","rule":"transpose","step":62,"round":1,"layout":"{0,1}","reason":"%wt is {0,1}: then the transpose moves no data","source":"net.py:7","source_inferred":false},{"computation":"body","instruction":"wt","opcode":"transpose","rule":"cpu-operand","step":53,"round":1,"layout":"{1,0}","reason":"%wt wants operand 0 in {1,0}: on CPU operands are row-major by default","source":"net.py:7","source_inferred":false}],"use":[{"computation":"body","instruction":"d","opcode":"dot","rule":"cpu-library","step":56,"round":1,"layout":"{1,0}","reason":"%d wants operand 1 in {1,0}: on CPU a library dot is row-major","source":"net.py:7","source_inferred":true}],"remedies":["make %wt row-major, and let %weights take any layout [tried: copies 2 -> 1, moving 2.6 KiB -> 128 bytes]\n:goto 1\n:pin body:%wt {1,0}\n:pin %weights free\n:run cpu-layout-assignment","order the program's dimensions so that %d needs no transposed data [untried]"],"actions":[{"advice":"make %wt row-major, and let %weights take any layout","tried":true,"commands":[":goto 1",":pin body:%wt {1,0}",":pin %weights free",":run cpu-layout-assignment"],"copies":1,"copy_bytes":128},{"advice":"order the program's dimensions so that %d needs no transposed data","tried":false,"commands":[]}],"ms":0,"work_ms":0}
{"command":"copies","ok":true,"count":2,"bytes":2688,"exact":true,"bounds":{},"copies":[{"computation":"body","instruction":"copy","opcode":"copy","total_bytes":2560,"exact":true,"bounds":{},"runs":10,"runs_known":true,"step_ps":null,"source":"net.py:7","source_inferred":false,"argument":null,"cause":"transpose (cpu-operand) meets dot (cpu-library)","remark":null,"shape":"f32[8,8]{1,0}","bytes":256,"fusion":null},{"computation":"main","instruction":"copy.1","opcode":"copy","total_bytes":128,"exact":true,"bounds":{},"runs":1,"runs_known":true,"step_ps":null,"source":null,"source_inferred":false,"argument":"parameter 0","cause":"parameter (entry-layout) meets negate (cpu-operand)","remark":null,"shape":"f32[4,8]{1,0}","bytes":128,"fusion":null}],"by_cause":[{"bytes":2560,"exact":true,"bounds":{},"count":1,"cause":"transpose (cpu-operand) meets dot (cpu-library)"},{"bytes":128,"exact":true,"bounds":{},"count":1,"cause":"parameter (entry-layout) meets negate (cpu-operand)"}],"by_source":[{"bytes":2560,"exact":true,"bounds":{},"count":1,"source":"net.py:7"},{"bytes":128,"exact":true,"bounds":{},"count":1,"source":"(none)"}],"ms":0,"work_ms":0}
$ printf 'ENTRY e {\n p = f32[2,3] parameter(0)\n ROOT b = f32[6] bitcast(p)\n}' | hlosh - -c ':run layout-assignment'
error: %b in %e is a bitcast, whose meaning depends on the layouts that it has; go to a revision from before layout assignment
[exit 1]
$ sed 's/(f32.4,8.{0,1},/(f32[8,4]{0,1},/' m.hlo | hlosh - -c ':run layout-assignment'
error: <stdin>: header: by entry_computation_layout, parameter 0 of %main: expected f32[8,4], found f32[4,8]
cannot run a pass while the module has errors; :verify lists them, and :edit mends them
[exit 1]
