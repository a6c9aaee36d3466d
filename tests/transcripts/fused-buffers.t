# A fusion that updates in place is judged through its bitcasts, and a copy that ends a computed value has no buffer of its own.
--- file views.hlo
HloModule views, is_scheduled=true
column {
  p = s32[8,1,16] parameter(0)
  i = s32[] parameter(1)
  zero = s32[] constant(0)
  old = s32[8,1,1] dynamic-slice(p, zero, zero, i), dynamic_slice_sizes={8,1,1}
  new = s32[8,1] bitcast(old)
  view = s32[8,16] bitcast(p)
  ROOT put = s32[8,16] dynamic-update-slice(view, new, zero, i)
}
flattened {
  p = s32[8,16] parameter(0)
  i = s32[] parameter(1)
  zero = s32[] constant(0)
  row = s32[1,16] dynamic-slice(p, i, zero), dynamic_slice_sizes={1,16}
  new = s32[16] bitcast(row)
  view = s32[128] bitcast(p)
  sixteen = s32[] constant(16)
  start = s32[] multiply(i, sixteen)
  ROOT put = s32[128] dynamic-update-slice(view, new, start)
}
shifted {
  p = s32[128] parameter(0)
  rows = s32[8,1,16] bitcast(p)
  old = s32[8,1,4] slice(rows), slice={[0:8], [0:1], [0:4]}
  new = s32[8,4] bitcast(old)
  view = s32[8,16] bitcast(p)
  zero = s32[] constant(0)
  one = s32[] constant(1)
  ROOT put = s32[8,16] dynamic-update-slice(view, new, zero, one)
}
negated {
  p = s32[8,16] parameter(0)
  minus = s32[8,16] negate(p)
  ROOT same = s32[8,16] copy(minus)
}
ENTRY main {
  i = s32[] parameter(0)
  v = s32[8,1,16] iota(), iota_dimension=0
  safe = s32[8,16] fusion(v, i), kind=kLoop, calls=column
  flat = s32[128] fusion(safe, i), kind=kLoop, calls=flattened
  moved = s32[8,16] fusion(flat), kind=kLoop, calls=shifted
  ROOT last = s32[8,16] fusion(moved), kind=kLoop, calls=negated
}
--- file widened.hlo
HloModule widened, is_scheduled=true, input_output_alias={ {}: (0, {}) }
put {
  p = bf16[64] parameter(0)
  i = s32[] parameter(1)
  wide = f32[64] convert(p)
  part = f32[4] iota(), iota_dimension=0
  new = f32[64] dynamic-update-slice(wide, part, i)
  ROOT narrow = bf16[64] convert(new)
}
ENTRY main {
  cache = bf16[64] parameter(0)
  at = s32[] parameter(1)
  ROOT updated = bf16[64] fusion(cache, at), kind=kLoop, calls=put
}
--- transcript
hlosh> :load views.hlo
views: 5 computations, 33 instructions
hlosh> :verify --layouts
views.hlo:42:3: warning: %moved: it overwrites in place an array that shifted:%old reads at other positions, so it may read what it has already replaced
  %moved = s32[8,16] fusion(%flat), kind=kLoop, calls=%shifted
no errors in 33 instructions, 1 warning
hlosh> :why copy %same
%same copies %minus, 512 bytes, but inside a fusion, where it has no buffer of its own
hlosh> :copies --top 0
1 copy, moving 512 bytes
and 1 more; --all lists them

and 1 more; --all lists them

# An update between two converts may write over its operand.
hlosh> :load widened.hlo
widened: 2 computations, 9 instructions
hlosh> :verify --layouts
no errors in 9 instructions
