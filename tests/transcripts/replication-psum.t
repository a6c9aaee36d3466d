# The last snapshot of a JAX pmap: of its six reductions three are redundant, two of them in one tuple.
--- transcript
hlosh> :load tests/data/replication/redundant_psum.hlo
jit__fun: 11 computations, 55 instructions
hlosh> :collectives
across 8 partitions (from the header)
collective   kind        groups                     mode             bytes  runs  before              after               source
%psum.37     all-reduce  {{0,1,2,3},{4,5,6,7}}      flattened_id  64 bytes     1  unique              partial [2,4]<=[8]  redundant_psum.py:15
%psum.35     all-reduce  {{0,1,2,3,4,5,6,7}}        flattened_id  64 bytes     1  unique              replicated          redundant_psum.py:13
%pmax.7      all-reduce  {{0,1,2,3},{4,5,6,7}}      flattened_id  64 bytes     1  partial [2,4]<=[8]  partial [2,4]<=[8]  redundant_psum.py:16
%psum.38     all-reduce  {{0,4},{1,5},{2,6},{3,7}}  flattened_id  64 bytes     1  partial [2,4]<=[8]  replicated          redundant_psum.py:17
%all-reduce  all-reduce  {{0,1,2,3,4,5,6,7}}        flattened_id  80 bytes     1  replicated          replicated          redundant_psum.py:14

redundant  %pmax.7: %wrapped_tanh is already the same within {{0,1,2,3},{4,5,6,7}}
redundant  %all-reduce operand 0: %wrapped_sqrt is already the same within {{0,1,2,3,4,5,6,7}}
redundant  %all-reduce operand 1: %param.3 is already the same within {{0,1,2,3,4,5,6,7}}

kind        count  runs      bytes
all-reduce      5     5  336 bytes

groups         count  runs      bytes
1 group of 8       2     2  144 bytes
2 groups of 4      2     2  128 bytes
4 groups of 2      1     1   64 bytes
hlosh> :run all-reduce-simplifier
all-reduce-simplifier: 6 instructions added, 4 removed (revision 2)
cost: flops -16 (-13.4%), bytes accessed +40 bytes (+3.0%), bytes sent -236 bytes (-46.5%)
hlosh> :assert count op=all-reduce == 3
hlosh> :collectives --summary
across 8 partitions (from the header)

none is known to be redundant, and none runs under a condition that may differ

kind        count  runs      bytes
all-reduce      3     3  192 bytes

groups         count  runs     bytes
2 groups of 4      1     1  64 bytes
1 group of 8       1     1  64 bytes
4 groups of 2      1     1  64 bytes
