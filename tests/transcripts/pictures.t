# What pictures select and say, seen through the text graph, and how they fail.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :view body --color replication
%body
train_step@1
●     %state            parameter 0  (4 elements); 2 replicated, 2 unique
├─●   %guess            dot  f32[16,32]{1,0}; 0: %state#2; 1: %state#1; unique
├─●   %miss             subtract  f32[16,32]{1,0}; 1: %state#3; unique
├─│─● %x_t              transpose  f32[64,16]{1,0}; dimensions={1,0}; of %state#2; unique
│ ●─╯ %local_grad       dot  f32[64,32]{1,0}; unique
│ ●   %grad             all-reduce  f32[64,32]{1,0}; over {{0,1,2,3}}; by add; replicated
│ ●   %update           multiply  f32[64,32]{1,0}; 1: broadcast 0.001; replicated
├─●   %next_w           subtract  f32[64,32]{1,0}; 0: %state#1; replicated
├─│─● %next_i           add  s32[]; 0: %state#0; 1: constant 1; replicated
●─┴─╯ ROOT %next_state  tuple  (4 elements); 2: %state#2; 3: %state#3; 2 replicated, 2 unique
hlosh> :view op=all-reduce --color cost
3 instructions with op=all-reduce
train_step@1
                  in loop body %body
●   %local_grad   dot  f32[64,32]{1,0}; 47.6% of the flops (2 operands)
◉   %grad         all-reduce  f32[64,32]{1,0}; over {{0,1,2,3}}; by add; 14.0% of the bytes
●   %update       multiply  f32[64,32]{1,0}; 1: broadcast 0.001; 21.0% of the bytes (1 user)
                  in ENTRY %main
●   %loop         while  (4 elements); ► 21 inside %body; 93.8% of the flops (1 operand) (1 more user)
│ ● %local_loss   reduce  f32[]; dimensions={0,1}; by add; 1: constant 0; 0.2% of the bytes (1 operand)
│ ◉ %loss         all-reduce  f32[]; over {{0,1,2,3}}; by add; 1 flop, 8 bytes
◉ │ %summed       all-reduce  f32[64,32]{1,0}; over {{0,1,2,3}}; by add; of %loop#1; 1.6% of the bytes
● │ %averaged     multiply  f32[64,32]{1,0}; 1: broadcast 0.25; 2.4% of the bytes
●─╯ ROOT %result  tuple  (f32[64,32]{1,0}, f32[])
hlosh> :view --path %weights %loss --color source
7 edges between %weights and %loss
train_step@1
◉ %weights      parameter 0  f32[64,32]{1,0}
● %first_state  tuple  (4 elements); 0: constant 0 (2 more operands) (1 more user)
● %batch        get-tuple-element  f32[16,64]{1,0}; index=2
● %output       dot  f32[16,32]{1,0}; 1: %loop#1; train.py:20 (1 more operand) (1 more user)
● %error        subtract  f32[16,32]{1,0}; train.py:21 (1 more operand) (1 more user)
● %squared      multiply  f32[16,32]{1,0}; train.py:21 (1 more operand)
● %local_loss   reduce  f32[]; dimensions={0,1}; by add; 1: constant 0; train.py:21
◉ %loss         all-reduce  f32[]; over {{0,1,2,3}}; by add; train.py:22 (1 user)
hlosh> :view %loop --radius 1 --expand --limit 8
Around %loop in %main
train_step@1
bodies that do not fit stay closed; raise --limit, or draw one by its name
                  in ENTRY %main
●   %first_state  tuple  (4 elements); 0: constant 0 (3 operands)
│                 in loop condition %condition
├─● %so_far       parameter 0  (4 elements)
│ ● ROOT %more    compare  pred[]; direction=LT; 0: %so_far#0; 1: constant 8
│ │               in ENTRY %main
│ ◉ %loop         while  (4 elements); ► 17 inside %body
●─┤ %output       dot  f32[16,32]{1,0}; 0: %first_state#2; 1: %loop#1 (2 users)
  ● %summed       all-reduce  f32[64,32]{1,0}; over {{0,1,2,3}}; by add; of %loop#1 (1 user)
hlosh> :view --limit 3
%main
train_step@1
drawn from the root, with 13 instructions left out; name one, or raise --limit
●   %loss         all-reduce  f32[]; over {{0,1,2,3}}; by add (1 operand)
│ ● %averaged     multiply  f32[64,32]{1,0}; 1: broadcast 0.25 (1 operand)
●─╯ ROOT %result  tuple  (f32[64,32]{1,0}, f32[])
hlosh> :dot --diff
error: revision 1 has nothing before it; run a pass, or name a revision or module to compare with
hlosh> :dot --merged
error: --merged joins the two sides of a change; add --diff
hlosh> :dot --color colour
error: --color must be layout, replication, sharding, cost, memory, change, pass, source or time, not 'colour'
hlosh> :dot %los
error: no instruction named '%los'; did you mean '%loss'?
hlosh> :dot op=fft
error: no instruction matches op=fft; try a wider filter
hlosh> :dot --path %loss
error: a path has two ends; write --path %a %b
hlosh> :dot --path %worst %loss
error: no path leads from %worst to %loss, or back; without --path both are drawn
hlosh> :dot --why %output --color layout
error: no layout assignment leads to this revision, so its layouts are as they were written; try :run layout-assignment, or :load XLA's dump folder
hlosh> :dot -o main.jpg
error: cannot tell a picture's format from 'main.jpg'; end it in .svg, .png, .pdf or .dot
hlosh> :dot -o missing/main.svg
error: cannot write missing/main.svg: No such file or directory; try another path
hlosh> :report main.svg
error: a report is an HTML page; end 'main.svg' in .html
hlosh> :report missing/main.html
error: cannot write missing/main.html: No such file or directory; try another path
$ ls
examples
tests
hlosh> :run cse
cse: 1 instruction removed, 48 left (revision 2)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
hlosh> :view --diff --color pass
0 added, 1 removed, 1 changed
Before: revision 1 (input). After: revision 2 (cse)
●     %targets     parameter 2  f32[16,32]{1,0}; input (1 more user)
│ ●   %output      dot  f32[16,32]{1,0}; 0: %first_state#2; 1: %loop#1; input (2 operands)
├─┼─● %error       subtract  f32[16,32]{1,0}; input (1 more user)
●─╯ │ %error.1     subtract  f32[16,32]{1,0}; input; − removed
●───╯ %squared     multiply  f32[16,32]{1,0}; input; ~ operand
●     %local_loss  reduce  f32[]; dimensions={0,1}; by add; 1: constant 0; input (1 user)
hlosh> :view --diff @ @
No instruction differs
Before: revision 2 (cse). After: revision 2 (cse)
hlosh> :step cpu-layout-assignment 12
 1  entry-layout  %weights: parameter 0 gets {1,0}: the module's entry layout says so
 2  entry-layout  %inputs: parameter 1 gets {1,0}: the module's entry layout says so
 3  entry-layout  %targets: parameter 2 gets {1,0}: the module's entry layout says so
 4  entry-layout  %result: the result{0} gets {1,0}: the module's entry layout says so
 5  begin  %body: round 0; it has no signature yet, so it chooses for itself
 6  cpu-library  %guess in %body: it gets {1,0} (mandatory): on CPU a library dot is row-major
 7  cpu-library  %guess in %body: operand 0 gets {1,0} (mandatory): on CPU a library dot is row-major
 8  cpu-library  %guess in %body: operand 1 gets {1,0} (mandatory): on CPU a library dot is row-major
 9  cpu-operand  %miss in %body: operand 0 gets {1,0} (mandatory): on CPU operands are row-major by default
10  cpu-operand  %miss in %body: operand 1 gets {1,0} (mandatory): on CPU operands are row-major by default
11  cpu-operand  %x_t in %body: operand 0 gets {1,0} (mandatory): on CPU operands are row-major by default
12  cpu-library  %local_grad in %body: it gets {1,0} (mandatory): on CPU a library dot is row-major
cpu-layout-assignment: at step 12 of 146
hlosh> :view --radius 1
Around %local_grad in %body
train_step@3 cpu-layout-assignment 12/146
●   %miss        subtract  f32[16,32]{1,0}; 1: %state#3; undecided (2 operands)
│ ● %x_t         transpose  f32[64,16]{1,0}; dimensions={1,0}; of %state#2; undecided (1 operand)
◉─╯ %local_grad  dot  f32[64,32]{1,0}; decided: {1,0} (mandatory)
│                step 12, cpu-library: it gets {1,0}
│                (mandatory): on CPU a library dot is
│                row-major
●   %grad        all-reduce  f32[64,32]{1,0}; over {{0,1,2,3}}; by add; undecided (1 user)
hlosh> :load examples/dump
jit_edges: 11 revisions from 33 snapshots, for the CPU
hlosh> :view --why %copy.3
Why %copy.2 is there
jit_edges@11
drawn as of revision 9 (layout-assignment), where %copy.3 is %copy.2
◉ %transpose.9  transpose  f32[4,8,16,16]{1,3,2,0}; dimensions={0,3,1,2}; dimension 1 is fastest, then 3, 2, 0 (1 operand)
│               1. %transpose.9 is {1,3,2,0}: then the
│               transpose moves no data
│               2. %transpose.9 wants operand 0 in
│               {3,2,1,0}: on CPU operands are
│               row-major by default
│               3. %main.1 has the result in {3,2,1,0}:
│               the module's entry layout says so
◉ ROOT %copy.2  copy  f32[4,8,16,16]{3,2,1,0}; {1,3,2,0} → {3,2,1,0}; row-major
hlosh> :load tests/data/awkward-text.hlo
awkward: 1 computation, 3 instructions
hlosh> :view --color source
%main
awkward@1
●   %x       parameter 0  f32[2]; script>\N��.py:7
├─● %dead    negate  f32[2]
●   ROOT %y  custom-call  f32[2]; "</text></svg></script>&amp;\\G"
hlosh> :load examples/joined_state.hlo
basic: 3 computations, 22 instructions
hlosh> :step while-loop-concat-code-motion 3
1  candidate  %ab in %body: it joins 2 pieces on each iteration of %loop
2  group  %a in %body: %a and %b (loop state) join along dimension 0 (from step 1)
3  group  %a1 in %body: %a1 and %b1 (add) join along dimension 0 (from step 2)
while-loop-concat-code-motion: at step 3 of 10
hlosh> :view body
%body
basic@2 while-loop-concat-code-motion 3/10
●         %state     parameter 0  (s32[], f32[4,3], f32[4,3])
├─●       %next      add  s32[]; 0: %state#0; 1: constant 1
├─│─●     %a         get-tuple-element  f32[4,3]; index=1; group of step 2: piece 1 of 2
● │ │     %b         get-tuple-element  f32[4,3]; index=2; group of step 2: piece 2 of 2
├─│─┼─●   %ab        concatenate  f32[8,3]; dimensions={0}
│ │ │ ●   %f         reverse  f32[8,3]; dimensions={0}
│ │ │ ├─● %fa        slice  f32[4,3]; slice={[0:4], [0:3]}
│ │ │ ● │ %fb        slice  f32[4,3]; slice={[4:8], [0:3]}
│ │ ◉─│─╯ %a1        add  f32[4,3]; group of step 3: piece 1 of 2
│ │ │ │              step 3, group: %a1 and %b1 (add) join
│ │ │ │              along dimension 0
●─│─│─╯   %b1        add  f32[4,3]; group of step 3: piece 2 of 2
●─┴─╯     ROOT %out  tuple  (s32[], f32[4,3], f32[4,3])

# A computation that does not fit is drawn around its costliest instructions.
$ hlosh examples/train_step.hlo -c ':dot --color cost --limit 8 -o cost.dot' -c ':dot %loop --open %loop -o open.dot' && grep -c '%guess' cost.dot open.dot
wrote cost.dot: The 2 costliest instructions that %main runs
wrote open.dot: Around %loop in %main
cost.dot:3
open.dot:3
