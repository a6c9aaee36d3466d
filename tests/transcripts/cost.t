# What is not known is marked, and never asserted.
--- file open.hlo
HloModule open

body {
  p = f32[8] parameter(0)
  ROOT twice = f32[8] add(p, p)
}

go {
  q = f32[8] parameter(0)
  ROOT more = pred[] custom-call(q), custom_call_target="ask"
}

ENTRY main {
  x = f32[8] parameter(0)
  whole = f32[8] custom-call(x), custom_call_target="Sharding", sharding={devices=[2]0,1}
  ROOT loop = f32[8] while(whole), condition=go, body=body
}
--- transcript
hlosh> :load open.hlo
open: 3 computations, 7 instructions
hlosh> :cost
open: flops 8+?, transcendentals ?, bytes accessed 129 bytes+?, bytes sent 0
flops  transcendentals  bytes accessed   share
  8+?                0      96 bytes+?  100.0%  %twice  add x1?
    ?                ?      33 bytes+?       ?  %more  custom-call x1?
not known: %more, a custom call to ask
not known: %loop, an unknown trip count; one trip is counted
hlosh> :cost %loop
%loop: flops 8+?, transcendentals ?, bytes accessed 129 bytes+?, bytes sent 0
not known: %loop, an unknown trip count; one trip is counted
not known: %more, a custom call to ask
hlosh> :cost %loop --by opcode
error: --by groups a computation or the module, and %loop is an instruction; leave one out
hlosh> :cost --by colour
error: --by must be instruction, opcode, computation, source, op_name, scope or phase, not 'colour'
hlosh> :assert flops < 1e9
error: assertion not proved: found at least 0 flops, which is only a lower bound, and expected fewer than 1,000,000,000; :cost says why, and --known compares what it counts
hlosh> :assert flops == 8 --known
hlosh> :assert flops < lots --known
error: 'lots' is no amount; write one like 4096, 2e9, 2G or 1.5GiB
hlosh> :memory --top 1
open: an estimated peak of 33 bytes on each device, over the order of its text, since it has no schedule
in all: arguments 16 bytes, outputs 16 bytes, constants 0 bytes, temporaries 1 byte
  ▄▄▇█▇▇▇  7 instructions
the peak is at %more, inside %loop
alive there: 16 bytes in 1 parameter, 1 byte in 1 temporary, 16 bytes in 1 output
    size  buffer  shape   source       held
16 bytes  %x      f32[8]  parameter 0  as a parameter
and 2 more; --top N lists them
the module is not yet partitioned, so each device's share is inferred from the shardings
hlosh> :assert peak-bytes > 1KiB
error: assertion failed: found 33 bytes, expected more than 1,024
hlosh> :memory -o curve.txt
error: cannot tell a picture's format from 'curve.txt'; end it in .svg, .png, .pdf or .dot
hlosh> :memory --top 0 -o curve.svg
...
wrote curve.svg
$ grep -c 'Memory of open' curve.svg
1
hlosh> x = f32[?] negate(f32[?] y)
module_main: 1 computation, 2 instructions
hlosh> :assert peak-bytes < 1
error: assertion not proved: found at least 0 bytes, which is only a lower bound, and expected fewer than 1; some sizes are unbounded, so give each ? a bound

# A computation's rows include what they call.
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :cost main --top 2
main: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
 flops  bytes accessed  bytes sent  share
1.10 M         912 KiB      96 KiB  93.8%  %loop  while  train.py:19
65,536          14 KiB           0   5.6%  %output  dot  train.py:20
and 10 more; --top N lists them
hlosh> :cost --by computation
train_step: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
 flops  bytes accessed  bytes sent  share  computation
1.10 M         912 KiB      96 KiB  93.8%  body
72,703        88.0 KiB    12.0 KiB   6.2%  main
     9        81 bytes           0  <0.1%  condition
hlosh> :cost %grad
%grad: flops 2,048, transcendentals 0, bytes accessed 16 KiB, bytes sent 12 KiB
the module's total counts it 8 times
$ hlosh --json open.hlo -c ':cost %more' -c ':cost --by opcode --top 1' -c ':memory --top 1'
{"command":"cost","ok":true,"flops":null,"partial":["flops","transcendentals"],"exact":false,"bounds":{"flops":{"least":0,"most":null},"transcendentals":{"least":0,"most":null}},"transcendentals":null,"bytes_accessed":33,"bytes_sent":0,"instruction":"more","runs":1,"runs_known":false,"declared":0,"unknown":[{"computation":"go","instruction":"more","opcode":"custom-call","reason":"a custom call"}],"ms":0,"work_ms":0}
{"command":"cost","ok":true,"flops":8,"partial":["flops","transcendentals","bytes_accessed"],"exact":false,"bounds":{"flops":{"least":0,"most":null},"transcendentals":{"least":0,"most":null},"bytes_accessed":{"least":33,"most":null}},"transcendentals":null,"bytes_accessed":129,"bytes_sent":0,"by":"opcode","rows":[{"flops":8,"partial":["flops","bytes_accessed"],"exact":false,"bounds":{"flops":{"least":0,"most":null},"bytes_accessed":{"least":0,"most":null}},"transcendentals":0,"bytes_accessed":96,"bytes_sent":0,"instructions":1,"key":"add"}],"declared":0,"unknown":[{"computation":"go","instruction":"more","opcode":"custom-call","reason":"a custom call"},{"computation":"main","instruction":"loop","opcode":"while","reason":"an unknown trip count"}],"ms":0,"work_ms":0}
{"command":"memory","ok":true,"peak_bytes":33,"exact":true,"bounds":{},"scheduled":false,"other_spaces":[],"xla_bytes":null,"totals":{"donated":0,"arguments":16,"outputs":16,"constants":0,"temporaries":1},"xla_totals":{"arguments":null,"outputs":null,"constants":null,"temporaries":null},"curve":[16,16,32,33,32,32,32],"peak_position":3,"peak_at":[{"computation":"main","instruction":"loop","opcode":"while"},{"computation":"go","instruction":"more","opcode":"custom-call"}],"kinds":{"parameter":16,"constant":0,"temporary":1,"output":16},"padding_bytes":0,"buffers":[{"computation":"main","instruction":"x","opcode":"parameter","bytes":16,"shape":"f32[8]","source":null,"source_inferred":false,"kind":"parameter","last_user":"twice","index":[],"argument":"parameter 0","kept_bytes":0}],"kept_bytes":0,"partitioned":false,"assumed":false,"unbounded_buffers":0,"host_buffers":0,"ms":0,"work_ms":0}
