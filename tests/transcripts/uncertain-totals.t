# A total that is not exact says so everywhere, and an assertion holds only if it does in every run.
--- file unknown-trips.hlo
HloModule lc
c {
  p = (s32[], s32[], f32[64,64]{1,0}) parameter(0)
  i = s32[] get-tuple-element(p), index=0
  n = s32[] get-tuple-element(p), index=1
  ROOT l = pred[] compare(i, n), direction=LT
}
b {
  p = (s32[], s32[], f32[64,64]{1,0}) parameter(0)
  i = s32[] get-tuple-element(p), index=0
  n = s32[] get-tuple-element(p), index=1
  x = f32[64,64]{1,0} get-tuple-element(p), index=2
  one = s32[] constant(1)
  j = s32[] add(i, one)
  y = f32[64,64]{1,0} copy(x)
  ROOT t = (s32[], s32[], f32[64,64]{1,0}) tuple(j, n, y)
}
ENTRY e {
  p = (s32[], s32[], f32[64,64]{1,0}) parameter(0)
  ROOT w = (s32[], s32[], f32[64,64]{1,0}) while(p), condition=c, body=b
}
--- file copy-in-branch.hlo
HloModule br
a {
  p = f32[8,4]{1,0} parameter(0)
  ROOT c = f32[8,4]{0,1} copy(p)
}
b {
  q = f32[8,4]{1,0} parameter(0)
  ROOT d = f32[8,4]{0,1} copy(q)
}
ENTRY main {
  k = pred[] parameter(0)
  x = f32[8,4]{1,0} parameter(1)
  ROOT r = f32[8,4]{0,1} conditional(k, x, x), true_computation=a, false_computation=b
}
--- file all-reduce-in-branch.hlo
HloModule ar, replica_count=2
sum { a = f32[] parameter(0)
 b = f32[] parameter(1)
 ROOT s = f32[] add(a,b) }
a {
  p = f32[8,4]{1,0} parameter(0)
  ROOT c = f32[8,4]{1,0} all-reduce(p), replica_groups={}, to_apply=sum
}
b {
  ROOT q = f32[8,4]{1,0} parameter(0)
}
ENTRY main {
  k = pred[] parameter(0)
  x = f32[8,4]{1,0} parameter(1)
  r = f32[8,4]{1,0} conditional(k, x, x), true_computation=a, false_computation=b
  one = f32[] constant(1)
  ROOT t = (f32[8,4], f32[]) tuple(r, one)
}
--- file share-zero.hlo
HloModule moves_only
ENTRY main {
  v = f32[64,32]{1,0} parameter(0)
  ROOT t = f32[32,64]{1,0} transpose(v), dimensions={1,0}
}
--- file library.hlo
HloModule library
ENTRY main {
  x = f32[8] parameter(0)
  y = f32[8] negate(x)
  unused = f32[8] abs(x)
  ROOT z = f32[8] custom-call(y), custom_call_target="f"
}
--- file unbounded.hlo
HloModule unbounded
ENTRY main {
  x = f32[?] parameter(0)
  y = f32[256] parameter(1)
  ROOT t = (f32[?], f32[256]) tuple(f32[?] copy(x), f32[256] copy(y))
}
--- transcript
# The loop may not run at all.
hlosh> :load unknown-trips.hlo
lc: 3 computations, 14 instructions
hlosh> :copies
1 copy, moving 16 KiB+?
   moved  runs  copy  shape       cause
16 KiB+?   1+?  %y    f32[64,64]  not-donated
?: no upper bound is known; a loop of unknown trip count counts as one trip, and an unbounded size as 0

   moved  copies  cause
16 KiB+?       1  not-donated
hlosh> :assert copy-bytes <= 16KiB
error: assertion not proved: found at least 0 copied bytes, which is only a lower bound, and expected at most 16,384; :copies shows which copies are uncertain
hlosh> :assert copy-bytes == 16KiB
error: assertion not proved: found at least 0 copied bytes, which is only a lower bound, and expected exactly 16,384; :copies shows which copies are uncertain
hlosh> :assert copy-bytes > 0
error: assertion not proved: found at least 0 copied bytes, which is only a lower bound, and expected more than 0; :copies shows which copies are uncertain
hlosh> :assert copies == 1
hlosh> :cost
lc: flops 2+?, transcendentals 0, bytes accessed 32.0 KiB+?, bytes sent 0
flops  bytes accessed  share
  1+?      12 bytes+?  50.0%  %j  add x1?
  1+?       9 bytes+?  50.0%  %l  compare x1?
    0        32 KiB+?     0%  %y  copy x1?
not known: %w, an unknown trip count; one trip is counted
hlosh> :assert flops >= 1
hlosh> :assert flops >= 2
error: assertion not proved: found at least 1 flop, which is only a lower bound, and expected at least 2; :cost says why, and --known compares what it counts
hlosh> :assert flops < 1
error: assertion failed: found at least 1 flop, expected fewer than 1
hlosh> :assert flops == 2 --known
$ hlosh --json unknown-trips.hlo -c :copies -c ':assert copy-bytes <= 16KiB'
{"command":"copies","ok":true,"count":1,"bytes":16384,"exact":false,"bounds":{"bytes":{"least":0,"most":null}},"copies":[{"computation":"b","instruction":"y","opcode":"copy","total_bytes":16384,"exact":false,"bounds":{"total_bytes":{"least":0,"most":null},"runs":{"least":0,"most":null}},"runs":1,"runs_known":false,"step_ps":null,"source":null,"source_inferred":false,"argument":"parameter 0{2}","cause":"not-donated","remark":null,"shape":"f32[64,64]{1,0}","bytes":16384,"fusion":null}],"by_cause":[{"bytes":16384,"exact":false,"bounds":{"bytes":{"least":0,"most":null}},"count":1,"cause":"not-donated"}],"by_source":[{"bytes":16384,"exact":false,"bounds":{"bytes":{"least":0,"most":null}},"count":1,"source":"(none)"}],"ms":0,"work_ms":0}
{"command":"assert","ok":false,"error":"assertion not proved: found at least 0 copied bytes, which is only a lower bound, and expected at most 16,384; :copies shows which copies are uncertain","exact":false,"bounds":{"count":{"least":0,"most":null}},"count":16384,"ms":0,"work_ms":0}
error: assertion not proved: found at least 0 copied bytes, which is only a lower bound, and expected at most 16,384; :copies shows which copies are uncertain
[exit 1]
$ hlosh
# Either branch copies as much, so the total is exact although no copy is sure to run.
hlosh> :load copy-in-branch.hlo
br: 3 computations, 7 instructions
hlosh> :copies
2 copies, moving 128 bytes
         moved    runs  copy  shape     cause
0 to 128 bytes  0 to 1  %c    f32[8,4]  layout
0 to 128 bytes  0 to 1  %d    f32[8,4]  layout

         moved  copies  cause
0 to 256 bytes       2  layout
hlosh> :assert copy-bytes == 128
hlosh> :load all-reduce-in-branch.hlo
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
hlosh> :cost
ar: flops 0 to 32, transcendentals 0, bytes accessed 0 to 256 bytes, bytes sent 0 to 128 bytes
  flops  bytes accessed      bytes sent   share
0 to 32  0 to 256 bytes  0 to 128 bytes  100.0%  %c  all-reduce x1?
hlosh> :cost a:%c
%c: flops 32, transcendentals 0, bytes accessed 256 bytes, bytes sent 128 bytes
the module's total counts it 1 time, but how often it runs is not known
hlosh> :assert flops <= 32
hlosh> :assert flops == 32
error: assertion not proved: found 0 to 32 flops, depending on which branches run, and expected exactly 32; :cost says why, and --known compares what it counts
hlosh> :assert flops > 32
error: assertion failed: found 0 to 32 flops, expected more than 32
$ sed 's/k = pred.. parameter(0)/k = pred[] constant(false)/; s/parameter(1)$/parameter(0)/; s/b = f32.. parameter(0)/b = f32[] parameter(1)/' all-reduce-in-branch.hlo > never.hlo
hlosh> :load never.hlo --as never
never: 4 computations, 11 instructions
hlosh> :assert flops == 0
hlosh> :diff ar never
ar@1 (input) -> revision 1 (input)
flops 0 to 32 -> 0, bytes accessed 0 to 256 bytes -> 0, bytes sent 0 to 128 bytes -> 0; peak and copies the same
this module has no metadata, so answers go by instruction; JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1
collectives       bytes  what                                       such as  source
         -1  -128 bytes  all-reduce over all devices, of 128 bytes  %c
instructions: 0 added, 0 removed, 2 changed (opcode 1, attribute 1)
changed in main
  ~ %k: opcode
    - %k = pred[] parameter(0)
    + %k = pred[] constant(false)
  ~ %x: attribute
    - %x = f32[8,4]{1,0} parameter(1)
    + %x = f32[8,4]{1,0} parameter(0)
hlosh> :load library.hlo
library: 1 computation, 4 instructions
hlosh> :assert flops >= 16
hlosh> :assert flops < 1G
error: assertion not proved: found at least 16 flops, which is only a lower bound, and expected fewer than 1,000,000,000; :cost says why, and --known compares what it counts
hlosh> :run dce
dce: 1 instruction removed, 3 left (revision 2)
cost, as far as known: flops -8 (-50.0%), bytes accessed -64 bytes (-33.3%)
hlosh> :diff
revision 1 (input) -> revision 2 (dce): 0 added, 1 removed, 0 changed
removed in main
  - %unused = f32[8] abs(%x)
cost, as far as known: flops -8 (-50.0%), bytes accessed -64 bytes (-33.3%)
only a lower bound is known for flops, transcendentals; :cost says why
hlosh> :cost
library: flops 8+?, transcendentals ?, bytes accessed 128 bytes, bytes sent 0
flops  transcendentals  bytes accessed   share
    8                0        64 bytes  100.0%  %y  negate
    ?                ?        64 bytes       ?  %z  custom-call
not known: %z, a custom call to f
hlosh> :load unbounded.hlo
unbounded: 1 computation, 5 instructions
hlosh> :assert peak-bytes >= 2KiB
hlosh> :assert peak-bytes < 1GiB
error: assertion not proved: found at least 2,048 bytes, which is only a lower bound, and expected fewer than 1,073,741,824; some sizes are unbounded, so give each ? a bound
hlosh> :assert copy-bytes >= 1KiB
hlosh> :assert copy-bytes < 1GiB
error: assertion not proved: found at least 1,024 copied bytes, which is only a lower bound, and expected fewer than 1,073,741,824; :copies shows which copies are uncertain
# A share is of something that is there.
hlosh> :load share-zero.hlo
moves_only: 1 computation, 2 instructions
hlosh> :cost
moves_only: flops 0, transcendentals 0, bytes accessed 16 KiB, bytes sent 0
bytes accessed  share of bytes accessed
        16 KiB                   100.0%  %t  transpose
hlosh> :cost --sort flops
moves_only: flops 0, transcendentals 0, bytes accessed 16 KiB, bytes sent 0
bytes accessed
        16 KiB  %t  transpose
$ hlosh --json library.hlo -c ':run dce' -c :diff | sed -n '2s/.*"cost"://p'
{"before":{"flops":16,"partial":["flops","transcendentals"],"exact":false,"bounds":{"flops":{"least":16,"most":null},"transcendentals":{"least":0,"most":null}},"transcendentals":null,"bytes_accessed":192,"bytes_sent":0,"peak_bytes":96,"copies":0,"kernels":null},"after":{"flops":8,"partial":["flops","transcendentals"],"exact":false,"bounds":{"flops":{"least":8,"most":null},"transcendentals":{"least":0,"most":null}},"transcendentals":null,"bytes_accessed":128,"bytes_sent":0,"peak_bytes":96,"copies":0,"kernels":null}},"ms":0,"work_ms":0}
$ hlosh --json all-reduce-in-branch.hlo -c :collectives | sed 's/.*"by_kind"://'
[{"name":"all-reduce","count":1,"runs":1,"runs_known":false,"exact":false,"bounds":{"runs":{"least":0,"most":1},"bytes":{"least":0,"most":128}},"bytes":128}],"by_group_shape":[{"name":"1 group of 2","count":1,"runs":1,"runs_known":false,"exact":false,"bounds":{"runs":{"least":0,"most":1},"bytes":{"least":0,"most":128}},"bytes":128}],"ms":0,"work_ms":0}
