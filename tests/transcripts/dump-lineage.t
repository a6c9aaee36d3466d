# Following instructions through a whole dump, backward and forward.
--- transcript
hlosh> :load examples/dump
jit_edges: 11 revisions from 33 snapshots, for the CPU
hlosh> :log
  rev  pass                          instructions      copies      collectives
    1  input                                    9           0                0
    2  convolution-canonicalization            12  +3       0                0
    3  reshape-mover                           15  +3       0                0
    4  algsimp                                 13  -2       0                0
    5  dce                                     12  -1       0                0
    6  reshape-mover                           15  +3       0                0
    7  algsimp                                 13  -2       0                0
    8  dce                                     12  -1       0                0
    9  layout-assignment                       15  +3       3  +3            0
   10  fusion                                  21  +6       3                0
*  11  scheduler                               21           3                0
hlosh> :blame --all op=copy
pass               created  inferred  instructions
layout-assignment        3         3  %copy.3 %copy.4 %copy.5
hlosh> :blame %copy.5
created by layout-assignment (revision 9) as %copy
fused by fusion (revision 10) into %fused_computation.2 as %copy.5 [inferred]
it has no source line; edges.py:8 is inferred from %convolution, which it feeds
hlosh> :bisect :assert count op=transpose == 0
it first fails at revision 2 (convolution-canonicalization): assertion failed: found 3 instructions, expected exactly 0
hlosh> :diff 1 2
revision 1 (input) -> revision 2 (convolution-canonicalization): 3 added, 0 removed, 2 changed (shape 1, operand 2, attribute 1)
added in main.1
  + %transpose = f32[4,16,16,3]{3,2,1,0} transpose(%images.1), dimensions={0,2,3,1}
  + %transpose.1 = f32[3,3,3,8]{3,2,1,0} transpose(%kernel.1), dimensions={2,3,1,0}
  + %transpose.2 = f32[4,8,16,16]{3,2,1,0} transpose(%convolution), dimensions={0,3,1,2}
changed in main.1
  ~ %convolution: shape, operand, attribute
    - %conv_general_dilated.1 = f32[4,8,16,16]{3,2,1,0} convolution(%images.1, %kernel.1), window={size=3x3 pad=1_1x1_1}, dim_labels=bf01_oi01->bf01
    + %convolution = f32[4,16,16,8]{3,2,1,0} convolution(%transpose, %transpose.1), window={size=3x3 pad=1_1x1_1}, dim_labels=b01f_01io->b01f
  ~ %max.3: operand
    - %max.3 = f32[4,8,16,16]{3,2,1,0} maximum(%conv_general_dilated.1, %max.2)
    + %max.3 = f32[4,8,16,16]{3,2,1,0} maximum(%transpose.2, %max.2)
cost: bytes accessed +89.7 KiB (+29.8%)
hlosh> :goto 1
now at revision 1 (input)
hlosh> :where %max.3
%max.3
  changed by convolution-canonicalization (revision 2): operand
  removed by reshape-mover (revision 3); %max.0 takes its place
%max.0
  changed by algsimp (revision 4): operand
  fused by fusion (revision 10) into %fused_computation as %max.1 [inferred]
in revision 11 (scheduler) it is fused_computation:%max.1
hlosh> :goto scheduler
now at revision 11 (scheduler)
hlosh> :why copy %copy.5
as of revision 9, XLA's pass, replayed as cpu-layout-assignment, where it is %copy
%copy turns f32[4,16,16,3] from {2,1,3,0} into {3,2,1,0}, 12 KiB, because
  %transpose is {2,1,3,0}: then the transpose moves no data (edges.py:8, inferred)
    %transpose wants operand 0 in {3,2,1,0}: on CPU operands are row-major by default (edges.py:8, inferred)
  %convolution wants operand 0 in {3,2,1,0}: on CPU a library convolution is row-major (edges.py:8)
to remove it, one of these
  make %transpose row-major, and let %images.1 take any layout [tried: copies 3 -> 2, moving 44.8 KiB -> 32.8 KiB]
    :goto 8
    :pin %transpose {3,2,1,0}
    :pin %images.1 free
    :run cpu-layout-assignment
  order the program's dimensions so that %convolution needs no transposed data [untried]
