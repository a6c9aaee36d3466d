# The fields that scripts read from the answers about lines.
--- transcript
$ hlosh --json examples/attention/dump -c ':memory --by source --top 1' 2>/dev/null | grep -o '"by".*"argument":false}\]'
"by":"source","rows":[{"bytes":30068441088,"kept_bytes":25772949504,"instructions":5,"key":"attention.py:11","source":"attention.py:11","scope":"attention","repeats":1,"phases":{"forward":1.0},"inferred":0.0,"argument":false}]
$ hlosh --json examples/widen/dump -c ':why dtype' 2>/dev/null
{"command":"why","ok":true,"values":5,"bytes":41943040,"flops":4297064448,"source":"widen.py:15","source_inferred":false,"cause":"scalar","certain":true,"argument":null,"pass":null,"then":{"computation":"main.1","instruction":"dot_general.7","opcode":"dot"},"revision":1,"chain":[{"computation":"main.1","instruction":"constant.1","opcode":"constant","rule":"scalar","reason":"%constant.1 is the constant f32[] 22.6274166","source":"widen.py:15","source_inferred":true},{"computation":"main.1","instruction":"div.3","opcode":"divide","rule":"promotion","reason":"%div.3 combines it with a value of bf16, which is promoted to match","source":"widen.py:15","source_inferred":false}],"others":[],"remedies":["make the scalar a Python number, as with float(...) or math.sqrt, which takes the type of the array [untried]"],"actions":[{"advice":"make the scalar a Python number, as with float(...) or math.sqrt, which takes the type of the array","tried":false,"commands":[]}],"ms":0,"work_ms":0}
$ hlosh --json -c ':compiles examples/serve/dump' -c ':compiles examples/rollout/dump'
{"command":"compiles","ok":true,"programs":[{"count":5,"instructions":9,"total_instructions":45,"constant_bytes":4096000,"name":"jit_score","varying":[1],"arguments":[{"parameter":1,"name":"tokens","shapes":["s32[5]","s32[9]","s32[12]","s32[17]","s32[23]"]}]}],"compilations":5,"remarks":[{"kind":"recompiled","program":"jit_score","count":5,"text":"was compiled 5 times: tokens was s32[5], s32[9], s32[12] and 2 more","advice":"pad to a few fixed sizes, and mask the padding","source":null,"source_inferred":false},{"kind":"large-constant","program":"jit_score","bytes":4096000,"text":"holds a constant of 3.9 MiB, f32[8000,128], used at serve.py:12","advice":"pass the array as an argument, rather than letting the function capture it","source":"serve.py:12","source_inferred":true}],"skipped":[],"ms":0,"work_ms":0}
{"command":"compiles","ok":true,"programs":[{"count":1,"instructions":242,"total_instructions":242,"constant_bytes":0,"name":"jit_rollout","varying":[],"arguments":[]}],"compilations":1,"remarks":[{"kind":"unrolled-loop","program":"jit_rollout","repeats":120,"text":"seems to hold an unrolled loop: rollout.py:10, called from rollout.py:18, was traced 120 times, which makes 240 of its 242 instructions","advice":"write the loop with jax.lax.scan or fori_loop, or with jax.vmap if its iterations are independent","source":"rollout.py:10","source_inferred":false}],"skipped":[],"ms":0,"work_ms":0}
$ hlosh --json -c ':diff examples/mixer/old/dump examples/mixer/new/dump' | sed 's/"added".*"header_changed"/.../'
{"command":"diff","ok":true,"flags":[],"by":"source","rows":[{"step_ps":0,"flops":1075835904,"bytes_accessed":10485760,"peak_bytes":4194304,"copies":0,"collectives":0,"bytes_sent":0,"key":"mixer.py:14","change":"a gather became a dot","before":"mixer.py:10","after":"mixer.py:14","exact":true},{"step_ps":0,"flops":0,"bytes_accessed":2097152,"peak_bytes":0,"copies":0,"collectives":0,"bytes_sent":0,"key":"mixer.py:12","change":"tanh moves more data","before":"mixer.py:9","after":"mixer.py:12","exact":true}],"collectives":[],"before":"examples/mixer/old/dump (jit_mix)","after":"examples/mixer/new/dump (jit_mix)",...:false,"rescheduled":[],"reordered":false,"cost":{"before":{"flops":1074269184,"partial":[],"exact":true,"bounds":{},"transcendentals":524288,"bytes_accessed":18878464,"bytes_sent":0,"peak_bytes":8392704,"copies":0,"kernels":4},"after":{"flops":2150105088,"partial":[],"exact":true,"bounds":{},"transcendentals":524288,"bytes_accessed":31461376,"bytes_sent":0,"peak_bytes":12587008,"copies":0,"kernels":6}},"programs":[],"ms":0,"work_ms":0}
$ hlosh -c ':help oom' -c ':help nan' -c ':help slow' -c ':help dtype' -c ':help compile'
Why does it run out of memory?
  :memory --by source                 the lines and arguments that fill the peak
  :memory --by scope                  the same by layer, and what is kept for the backward pass
  :why alive                          why the largest buffer is still held, and what would save it
  :diff OLD_DUMP NEW_DUMP             what a change did to the peak
Where does a NaN come from?
  :eval --first-nan --args FILE.npz   the line where it starts, on arguments that you saved
  :goto 1                             the program before optimisation, which is closest to your code
  :bisect :check 1 --args FILE.npz    the pass, if only the optimised program has it
Why is it slow?
  :time --by source                   the lines that take longest, after :load or :profile of jax.profiler.trace's folder
  :time                               each kernel, and how far it is from the device's limit
  :source                             your program, with the time, flops, bytes, copies and collectives of each line
  :diff OLD_DUMP NEW_DUMP             the lines that made it slower than before
Why does it compute in a wider type?
  :why dtype                          the line or argument where the type entered
  :find op=dot shape=f32 --by source  the lines that multiply in f32
  :why dtype %x                       the same answer for one value
Why is compiling slow?
  :compiles DUMP                      what was compiled again, unrolled loops and captured constants
  :find name=* --by source            the lines that make most instructions, best asked after :goto 1
