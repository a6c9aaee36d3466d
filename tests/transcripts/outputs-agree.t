# Text, JSON, pictures and the report render one answer, so they say the same.
--- transcript
hlosh> :load tests/data/faults/copy-start.hlo
cs: 1 computation, 3 instructions
hlosh> :copies
1 copy, moving 128 bytes
    moved  runs  copy  shape     cause
128 bytes     1  %s    f32[8,4]  not-donated

    moved  copies  cause
128 bytes       1  not-donated
hlosh> :log
  rev  pass   instructions  copies  collectives
*   1  input             3       1            0
hlosh> :why copy %s
%s copies parameter 0, 128 bytes, because it is returned, and it is not donated
  %x belongs to the caller, and may only be read
  it is the result, which needs a buffer of its own
to remove it, one of these
  donate the argument behind parameter 0, as with jax.jit(..., donate_argnums=N), and stop using the old array [tried: no other clash remains; the peak falls by 128 bytes, to 132 bytes]
    :assume %x donated
  do not return it, since the caller has it already [tried: no other clash remains]
hlosh> :load tests/data/faults/copy-in-branch.hlo
br: 3 computations, 7 instructions
hlosh> :copies
2 copies, moving 128 bytes
         moved    runs  copy  shape     cause
0 to 128 bytes  0 to 1  %c    f32[8,4]  layout
0 to 128 bytes  0 to 1  %d    f32[8,4]  layout

         moved  copies  cause
0 to 256 bytes       2  layout
hlosh> :load tests/data/faults/all-reduce-in-branch.hlo
ar: 4 computations, 11 instructions
hlosh> :collectives
across 2 replicas (from the header)
collective  kind        groups  mode               bytes    runs  before  after   source
%c          all-reduce  {}      cross_replica  128 bytes  0 to 1  unique  unique

may hang   %c: devices of one group may take different branches of %r

kind        count    runs           bytes
all-reduce      1  0 to 1  0 to 128 bytes

groups        count    runs           bytes
1 group of 2      1  0 to 1  0 to 128 bytes
hlosh> :show %t
ROOT %t = (f32[8,4], f32[]) tuple(%r, %one)
  in           %main (the entry)
  operands     %r    conditional, f32[8,4]{1,0}
               %one  constant, f32[]
  users        none: it is the root
  size         132 bytes
  layout       {0} f32[8,4]  row-major (none is written)
               {1} f32[]     a scalar
  replication  1 replicated, 1 unique
$ hlosh tests/data/faults/all-reduce-in-branch.hlo -c ':dot --color replication' | grep -o '1 replicated, 1 unique' | sort -u
1 replicated, 1 unique
$ hlosh --json tests/data/faults/copy-in-branch.hlo -c :copies | grep -o '"runs_known":[a-z]*'
"runs_known":false
"runs_known":false
$ hlosh --json tests/data/faults/all-reduce-in-branch.hlo -c :collectives | grep -o '"runs_known":[a-z]*' | sort -u
"runs_known":false
