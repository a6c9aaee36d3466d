# Arguments in, values out.
--- file m.hlo
ENTRY main {
  x = f32[2,3] parameter(0)
  n = s32[] parameter(1)
  wide = bf16[3,5,40] iota(), iota_dimension=2
  mask = f32[] constant(-inf)
  masks = f32[2,3] broadcast(mask), dimensions={}
  masked = f32[2,3] maximum(x, masks)
  ROOT out = (f32[2,3], s32[]) tuple(masked, n)
}
--- file good.txt
a remark
argument f32[2,3] { {1, 2, 3}, {4, 5, 6} }

argument s32[] -7
--- file short.txt
argument f32[2,3] { {1, 2, 3}, {4, 5, 6} }
--- file wrong.txt
argument f32[3] {1, 2, 3}
--- file named.hlo
ENTRY main {
  w.1 = f32[2] parameter(0), metadata={op_name="p[\'w\']"}
  b.2 = f32[2] parameter(1)
  ROOT d = f32[2] subtract(w.1, b.2)
}
--- file rivals.hlo
ENTRY main {
  b.1 = f32[2] parameter(0)
  b.2 = f32[2] parameter(1)
  ROOT d = f32[2] subtract(b.1, b.2)
}
--- file tiny.hlo
ENTRY main {
  s = f32[] constant(1e-20)
  u = f32[] multiply(s, s)
  shown = () custom-call(u), custom_call_target="xla_ffi_python_cpu_callback", custom_call_has_side_effect=true
  big = f64[2] constant({1.7976931348623157e308, 1.7976931348623157e308})
  ROOT v = f32[] log(u)
}
--- file masked.hlo
ENTRY main {
  mask = f32[] constant(-inf)
  shifted = f32[] subtract(mask, mask)
  known = pred[] is-finite(shifted)
  opaque = f32[] custom-call(shifted), custom_call_target="mine"
  ROOT out = f32[] negate(shifted)
}
--- file uncounted.hlo
sum { a = f32[] parameter(0) b = f32[] parameter(1) r = add(a, b) }
ENTRY main { ROOT all = f32[] all-reduce(f32[] constant(1)), replica_groups={}, to_apply=sum }
--- transcript
hlosh> :load m.hlo
module_main: 1 computation, 7 instructions
hlosh> :eval --args good.txt -o out.npy
%out{0} = f32[2,3] {{1, 2, 3}, {4, 5, 6}}
  min 1  max 6  mean 3.5  0 NaN  0 infinite
%out{1} = s32[] -7
wrote out.0.npy
wrote out.1.npy
hlosh> :eval --args out.0.npy,out.1.npy
%out{0} = f32[2,3] {{1, 2, 3}, {4, 5, 6}}
  min 1  max 6  mean 3.5  0 NaN  0 infinite
%out{1} = s32[] -7
hlosh> :eval %wide
%wide = bf16[3,5,40] {{{0, 1, 2, ..., 37, 38, 39}, ..., {0, 1, 2, ..., 37, 38, 39}}, ...}
  min 0  max 39  mean 19.5  0 NaN  0 infinite
hlosh> :eval --first-nan
on these arguments, no instruction makes a NaN or an infinity
hlosh> :eval --args short.txt
error: short.txt gives 1 arguments, but %main has 2 parameters; write a line `argument f32[2] {1, 2}` for each
hlosh> :eval --args wrong.txt
error: wrong.txt:1:10: this is f32[3], but parameter 0, %x, is f32[2,3]
  argument f32[3] {1, 2, 3}
           ^
hlosh> :eval --args out.1.npy,out.0.npy
error: out.1.npy holds an array of [], but the parameter is f32[2,3]
hlosh> :eval -o out.txt
error: -o writes NumPy files, so the name must end in .npy; for text, use > FILE
$ head -c 140 out.0.npy > cut.npy; cp good.txt text.npy
hlosh> :eval --args cut.npy,out.1.npy
error: cut.npy is cut off; write it again
hlosh> :eval --args text.npy,out.1.npy
error: text.npy is not a .npy file of one array; write it with numpy.save
$ hlosh --json m.hlo -c ':eval --args good.txt'
{"command":"eval","ok":true,"results":[{"replica":0,"partition":0,"literal":"( f32[2,3]{1,0} { { 1, 2, 3 }, { 4, 5, 6 } }, s32[] -7 )","min":-7.0,"max":6.0,"mean":2.0,"nan":0,"infinite":0}],"ms":0,"work_ms":0}

# Archives are matched by name, or else by position.
$ hlosh named.hlo -c ':eval --args tests/data/arguments/named.npz' -c ':eval --args tests/data/arguments/positional.npz'
%d = f32[2] {9, 18}
  min 9  max 18  mean 13.5  0 NaN  0 infinite
%d = f32[2] {4, 5}
  min 4  max 5  mean 4.5  0 NaN  0 infinite
$ hlosh m.hlo -c ':eval --args tests/data/arguments/named.npz'
error: tests/data/arguments/named.npz has no array for parameter 0, %x; name one "x" or "arr_0"
[exit 1]
$ hlosh rivals.hlo -c ':eval --args tests/data/arguments/named.npz'
error: "b" in tests/data/arguments/named.npz may be for %b.1 or %b.2; name the arrays "b.1" and "b.2"
[exit 1]
$ hlosh m.hlo -c ':eval --args tests/data/arguments/positional.npz'
error: "arr_0" in tests/data/arguments/positional.npz holds an array of [2], but the parameter is f32[2,3]
[exit 1]
$ head -c 100 tests/data/arguments/named.npz > cut.npz; hlosh named.hlo -c ':eval --args cut.npz'
error: cannot read cut.npz: ...; write it with numpy.savez
[exit 1]

# Subnormal numbers are flushed in a dump for the CPU alone.
$ hlosh tiny.hlo -c :eval -c ':check 1 1' 2>&1 | grep -v '^same'
%shown returns nothing, so it is passed over
%v = f32[] -92.1034088
%u holds a subnormal number, which a device may flush to zero
%shown returns nothing, so it is passed over
$ mkdir dump; cp tiny.hlo dump/module_0001.tiny.cpu_after_optimizations.txt; hlosh dump -c :eval 2>/dev/null
%v = f32[] -inf
$ hlosh --json tiny.hlo -c ':eval %big' 2>/dev/null
{"command":"eval","ok":true,"results":[{"replica":0,"partition":0,"literal":"f64[2]{0} {1.7976931348623157e+308, 1.7976931348623157e+308}","min":1.7976931348623157e308,"max":1.7976931348623157e308,"mean":1.7976931348623157e308,"nan":0,"infinite":0}],"ms":0,"work_ms":0}

# Infinities that are given, NaNs that do no harm, and runs that stop.
$ hlosh masked.hlo -c ':eval --first-nan' -c ':eval %known --first-nan' -c ':eval %opaque --first-nan'
%shifted is the first to make a NaN
  %shifted = f32[] subtract(%mask, %mask)
  %shifted = f32[] -nan
  %mask = f32[] -inf
  %mask = f32[] -inf
%mask holds the infinity that it is made from
  %mask = f32[] constant(-inf)
on these arguments, the result holds no NaN or infinity
%shifted makes a NaN that does not reach it
%shifted is the first to make a NaN
  %shifted = f32[] subtract(%mask, %mask)
  %shifted = f32[] -nan
  %mask = f32[] -inf
  %mask = f32[] -inf
%mask holds the infinity that it is made from
  %mask = f32[] constant(-inf)
whether it reaches the result is unknown: cannot evaluate %opaque: the custom call "mine" is unknown
$ hlosh --json masked.hlo -c ':eval --first-nan'
{"command":"eval","ok":true,"first_nan":{"computation":"main","instruction":"shifted","opcode":"subtract","source":null,"source_inferred":false,"replica":0,"partition":0,"given":false,"loops":[],"operands":[{"computation":"main","instruction":"mask","opcode":"constant","literal":"f32[] -inf","min":null,"max":null,"mean":null,"nan":0,"infinite":1},{"computation":"main","instruction":"mask","opcode":"constant","literal":"f32[] -inf","min":null,"max":null,"mean":null,"nan":0,"infinite":1}],"literal":"f32[] -nan","min":null,"max":null,"mean":null,"nan":1,"infinite":0},"becomes_nan":null,"given_infinity":{"computation":"main","instruction":"mask","opcode":"constant","source":null,"source_inferred":false,"replica":0,"partition":0,"given":true,"loops":[],"operands":[],"literal":"f32[] -inf","min":null,"max":null,"mean":null,"nan":0,"infinite":1},"discarded":null,"stopped":null,"ms":0,"work_ms":0}

# An instruction in a loop has many values.
$ hlosh examples/fading_level.hlo -c ':eval %lower'
%lower = f32[] 0.75
%lower may run more than once; this is its first value

# A collective needs a number of devices.
$ hlosh uncounted.hlo -c :eval -c ':set replicas 2' -c :eval
nothing gives the number of devices, so the collectives run on one; :set replicas or partitions
%all = f32[] 1
on all 2 replicas
  %all = f32[] 2
