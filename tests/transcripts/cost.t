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
hlosh> :cost
hlosh> :cost %loop
hlosh> :cost %loop --by opcode
hlosh> :cost --by colour
hlosh> :assert flops < 1e9
hlosh> :assert flops == 8 --known
hlosh> :assert flops < lots --known
hlosh> :memory --top 1
hlosh> :assert peak-bytes > 1KiB
hlosh> :memory -o curve.txt
hlosh> :memory --top 0 -o curve.svg
...
wrote curve.svg
$ grep -c 'Memory of open' curve.svg
hlosh> x = f32[?] negate(f32[?] y)
hlosh> :assert peak-bytes < 1

# A computation's rows include what they call.
hlosh> :load examples/train_step.hlo
hlosh> :cost main --top 2
hlosh> :cost --by computation
hlosh> :cost %grad
$ hlosh --json open.hlo -c ':cost %more' -c ':cost --by opcode --top 1' -c ':memory --top 1'
