# :layout, :show and :list word each leaf's layout, and :assert layout tests it.
--- file m.hlo
HloModule m, replica_count=2
sum {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT s = f32[] add(a, b)
}
ENTRY main {
  x = f32[2,3]{0,1} parameter(0), sharding={replicated}, metadata={op_name="net/x" source_file="net.py" source_line=7}
  tiled = bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)} parameter(1)
  all = f32[2,3] all-reduce(x), to_apply=sum
  done = token[] after-all(), control-predecessors={all}
  none = () tuple()
  inner = (bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)}, token[]) tuple(tiled, done)
  ROOT out = (f32[2,3]{0,1}, (bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)}, token[])) tuple(x, inner)
}
--- transcript
hlosh> :load m.hlo
m: 2 computations, 10 instructions, for the TPU
hlosh> :layout
6 arrays, 2 not row-major, 1 with no layout written
arrays  layout                                                                       largest
     1  {0,1}                      column-major: dimension 0 is fastest              %x
     1  {1,0,2:T(8,128)(2,1)S(1)}  dimension 1 is fastest, then 0, 2; tiles of 8x128, then of 2x1; memory space 1  %tiled
     1  {1,0}                      row-major                                         %all
     3  of rank 0 or 1, which have only one order
hlosh> :layout %x
%x  f32[2,3]{0,1}  column-major: dimension 0 is fastest
hlosh> :layout %all
%all  f32[2,3]  row-major (none is written)
hlosh> :layout %out
%out
  {0} f32[2,3]{0,1}                             column-major: dimension 0 is fastest
  {1,0} bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)}  dimension 1 is fastest, then 0, 2; tiles of 8x128, then of 2x1; memory space 1
  {1,1} token[]                                 no layout: not an array
hlosh> :layout %none
%none  ()  no layout: an empty tuple
hlosh> :layout %tiles
error: no instruction named '%tiles'; did you mean '%tiled'?
hlosh> %x
%x = f32[2,3]{0,1} parameter(0), sharding={replicated}
  in           %main (the entry)
  users        %all  all-reduce, f32[2,3]
               %out  tuple, 2 elements
  size         24 bytes, 6 elements
  layout       f32[2,3]{0,1}  column-major: dimension 0 is fastest
  sharding     {replicated}
  replication  unique
  argument     parameter 0
  source       net.py:7
  op name      net/x
hlosh> :show %tiled
%tiled = bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)} parameter(1)
  in           %main (the entry)
  users        %inner  tuple, 2 elements
  size         6.8 KiB, 3,500 elements; 14 KiB as laid out
  layout       bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)}  dimension 1 is fastest, then 0, 2; tiles of 8x128, then of 2x1; memory space 1
  replication  unique
  argument     parameter 1
hlosh> :show %all
%all = f32[2,3] all-reduce(%x), to_apply=%sum
  in           %main (the entry)
  operands     %x  parameter, f32[2,3]{0,1}
  users        none
  runs before  %done  after-all, token[]
  size         24 bytes, 6 elements
  layout       f32[2,3]  row-major (none is written)
  replication  replicated
hlosh> :show %x --full
%x = f32[2,3]{0,1} parameter(0), sharding={replicated}, metadata={op_name="net/x" source_file="net.py" source_line=7}
hlosh> :list --layout --replication
ENTRY %main (x: f32[2,3], tiled: bf16[5,100,7]) -> (f32[2,3], (bf16[5,100,7], token[])) {
  unique; column-major: dimension 0 is fastest                 | %x = f32[2,3]{0,1} parameter(0), sharding={replicated}
  unique; dimension 1 is fastest, then 0, 2; tiles of 8x128, then of 2x1; memory space 1 | %tiled = bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)} parameter(1)
  replicated; row-major (none is written)                      | %all = f32[2,3] all-reduce(%x), to_apply=%sum
  replicated                                                   | %done = token[] after-all(), control-predecessors={%all}
  replicated                                                   | %none = () tuple()
  1 replicated, 1 unique; 1 of 2 leaves not row-major          | %inner = (bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)}, token[]) tuple(%tiled, %done)
  1 replicated, 2 unique; 2 of 3 leaves not row-major          | ROOT %out = (f32[2,3]{0,1}, (bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)}, token[])) tuple(%x, %inner)
}
... and 1 other computation; see :list --computations
hlosh> :list sum
%sum (a: f32[], b: f32[]) -> f32[] {
  %a = f32[] parameter(0)
  %b = f32[] parameter(1)
  ROOT %s = f32[] add(%a, %b)
}
hlosh> :list --computations
instructions  callers  computation
           3        1  %sum
           7        0  %main (the entry)
hlosh> :list sum --all
error: give only one of COMPUTATION, --all and --computations
hlosh> :assert layout %x column-major
hlosh> :assert layout %out{1} {1,0,2}
hlosh> :assert layout %tiled {1,0,2:T(8,128)}
error: assertion failed: %tiled is {1,0,2:T(8,128)(2,1)S(1)}, not {1,0,2:T(8,128)}
hlosh> :assert layout %out row-major
error: assertion failed: %out{0} is {0,1}, not {1,0}
hlosh> :assert layout %out{2} {0}
error: %out has no element {2}; :layout %out lists its leaves
hlosh> :assert layout %done {}
error: %done holds no array, so it has no layout; see :layout %done
hlosh> :assert layout %x sideways
error: 'sideways' is no layout; write one like {0,1}, or row-major or column-major
$ hlosh m.hlo --json -c ':layout %inner' -c ':show %s' -c ':list sum'
{"command":"layout","ok":true,"computation":"main","instruction":"inner","leaves":[{"index":[0],"shape":"bf16[5,100,7]{1,0,2:T(8,128)(2,1)S(1)}","words":"dimension 1 is fastest, then 0, 2; tiles of 8x128, then of 2x1; memory space 1","layout":"{1,0,2:T(8,128)(2,1)S(1)}","order":[1,0,2],"tiles":[[8,128],[2,1]],"memory_space":1},{"index":[1],"shape":"token[]","words":"no layout: not an array"}],"ms":0,"work_ms":0}
{"command":"show","ok":true,"computation":"sum","instruction":"s","opcode":"add","text":"ROOT %s = f32[] add(%a, %b)","shape":"f32[]","root":true,"operands":[{"computation":"sum","instruction":"a","opcode":"parameter"},{"computation":"sum","instruction":"b","opcode":"parameter"}],"users":[],"bytes":4,"padded_bytes":4,"leaves":[{"index":[],"shape":"f32[]","words":"a scalar","layout":"{}","order":[],"tiles":[],"memory_space":0}],"sharding":null,"replication":[],"kernel":{},"step_ps":null,"backend_config":null,"source":null,"source_inferred":false,"stack":[],"scope":null,"phase":null,"computed_by":null,"meaning":null,"argument":null,"parameter":null,"argument_relation":null,"op_name":null,"ms":0,"work_ms":0}
{"command":"list","ok":true,"instructions":[{"computation":"sum","instruction":"a","opcode":"parameter","text":"%a = f32[] parameter(0)"},{"computation":"sum","instruction":"b","opcode":"parameter","text":"%b = f32[] parameter(1)"},{"computation":"sum","instruction":"s","opcode":"add","text":"ROOT %s = f32[] add(%a, %b)"}],"ms":0,"work_ms":0}
