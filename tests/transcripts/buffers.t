# Copies that change no layout, the pass that makes them, and what a finished module must not have.
--- file late.hlo
HloModule late, input_output_alias={ {0}: (0, {}) }
ENTRY main {
  table = f32[64] parameter(0), metadata={op_name="table"}
  row = f32[8] parameter(1), metadata={op_name="state['row']"}
  log = f32[32] parameter(2), metadata={op_name="state['log']"}
  i = s32[] parameter(3)
  new = f32[64] dynamic-update-slice(table, row, i), metadata={source_file="m.py" source_line=3}
  change = f32[64] subtract(new, table), metadata={source_file="m.py" source_line=4}
  logged = f32[32] dynamic-update-slice(log, row, i), metadata={source_file="m.py" source_line=5}
  fixed = f32[6] constant({1, 2, 3, 4, 5, 6})
  ROOT out = tuple(new, change, logged, change, fixed)
}
--- file swap.hlo
HloModule swap
body {
  s = (f32[8], f32[8]) parameter(0)
  a = f32[8] get-tuple-element(s), index=0
  b = f32[8] get-tuple-element(s), index=1
  ROOT t = tuple(b, a)
}
go {
  s = (f32[8], f32[8]) parameter(0)
  ROOT yes = pred[] constant(true)
}
ENTRY main {
  a = f32[8] iota(), iota_dimension=0
  b = f32[8] negate(a)
  start = tuple(a, b)
  ROOT loop = while(start), condition=go, body=body
}
--- file finished.hlo
HloModule finished, is_scheduled=true
twice {
  p = f32[8] parameter(0)
  n = f32[8] negate(p)
  again = f32[8] copy(n)
  ROOT both = tuple(n, again)
}
ENTRY main {
  x = f32[8] parameter(0)
  own = f32[8] negate(x)
  early = f32[2] slice(own), slice={[0:2]}
  u = f32[2] parameter(1)
  i = s32[] parameter(2)
  new = f32[8] dynamic-update-slice(own, u, i)
  saved = f32[8] copy(new)
  newer = f32[8] dynamic-update-slice(new, early, i)
  start = (f32[8]{0:S(1)}, f32[8], u32[]) copy-start(saved)
  done = f32[8]{0:S(1)} copy-done(start)
  two = (f32[8], f32[8]) fusion(done), kind=kLoop, calls=twice
  ROOT out = tuple(newer, two)
}
--- file overlap.hlo
HloModule overlap, is_scheduled=true
shift {
  p = s32[8] parameter(0)
  front = s32[4] slice(p), slice={[0:4]}
  one = s32[] constant(1)
  ROOT put = s32[8] dynamic-update-slice(p, front, one)
}
apart {
  p = s32[8] parameter(0)
  front = s32[4] slice(p), slice={[0:4]}
  four = s32[] constant(4)
  ROOT put = s32[8] dynamic-update-slice(p, front, four)
}
same {
  p = s32[8] parameter(0)
  back = s32[4] slice(p), slice={[4:8]}
  minus = s32[4] negate(back)
  four = s32[] constant(4)
  ROOT put = s32[8] dynamic-update-slice(p, minus, four)
}
ENTRY main {
  v = s32[8] iota(), iota_dimension=0
  moved = s32[8] fusion(v), kind=kLoop, calls=shift
  doubled = s32[8] fusion(moved), kind=kLoop, calls=apart
  negated = s32[8] fusion(doubled), kind=kLoop, calls=same
  ROOT late = s32[8] add(negated, doubled)
}
--- file sharded.hlo
HloModule sharded, num_partitions=4
ENTRY main {
  x = f32[64,16] parameter(0), sharding={devices=[4,1]<=[4]}
  ROOT y = f32[64,16] reverse(x), dimensions={1}
}
--- transcript
hlosh> :load late.hlo
late: 1 computation, 9 instructions
hlosh> :step copy-insertion 3
1  add-in-place  %copy: %new writes over its operand 0
   + %copy = f32[64] copy(%table)
   - %new = f32[64] dynamic-update-slice(%table, %row, %i)
   + %new = f32[64] dynamic-update-slice(%copy, %row, %i)
2  add-in-place  %copy.1: %logged writes over its operand 0
   + %copy.1 = f32[32] copy(%log)
   - %logged = f32[32] dynamic-update-slice(%log, %row, %i)
   + %logged = f32[32] dynamic-update-slice(%copy.1, %row, %i)
3  add-donated  %copy.2: an output takes its buffer
   + %copy.2 = f32[64] copy(%table)
   - %change = f32[64] subtract(%new, %table)
   + %change = f32[64] subtract(%new, %copy.2)
   - %copy = f32[64] copy(%table)
   + %copy = f32[64] copy(%copy.2)
copy-insertion: at step 3 of 21
hlosh> :continue
copy-insertion: copies: 4 added, 2 removed, 3 added as special cases (revision 2)
cost: bytes accessed +1.8 KiB (+203.5%)
hlosh> :copies
5 copies, moving 920 bytes
    moved  runs  copy     shape    source             argument      cause
256 bytes     1  %copy.2  f32[64]  m.py:4 (inferred)  table         read-after-write
256 bytes     1  %copy    f32[64]  m.py:3 (inferred)  table         read-after-write
256 bytes     1  %copy.5  f32[64]  m.py:4 (inferred)                shared
128 bytes     1  %copy.4  f32[32]  m.py:5 (inferred)  state['log']  not-donated
 24 bytes     1  %copy.6  f32[6]                                    constant

    moved  copies  cause
512 bytes       2  read-after-write
256 bytes       1  shared
128 bytes       1  not-donated
 24 bytes       1  constant

    moved  copies  source
512 bytes       2  m.py:4
256 bytes       1  m.py:3
128 bytes       1  m.py:5
 24 bytes       1  (none)
hlosh> :why copy %copy
%copy copies the argument `table` (parameter 0), 256 bytes, because m.py:4 reads the old value after m.py:3 has written the new
  %table is the old value (the argument table)
  %new would write over it, since it updates in place (m.py:3)
  %change reads the old value, and depends on the write, so no order helps (m.py:4)
  %copy.2 copies it out, so the two stay or go together
to remove it
  use the updated array there instead of the old one, as in new[i] for cache[i] [tried: no other clash remains]
hlosh> :why copy %copy.6
%copy.6 copies %fixed, 24 bytes, because it is returned, and it is a constant
  %fixed is a constant, which every call reads
  it is output 4, which needs a buffer of its own
to remove it
  compute it in the function, or pass it in as a donated argument [tried: no other clash remains]
hlosh> :why copy %copy.4
%copy.4 copies the argument `state['log']` (parameter 2), 128 bytes, because m.py:5 writes over it, and it is not donated
  %log belongs to the caller, and may only be read (the argument state['log'])
  %logged would write over it, since it updates in place (m.py:5)
to remove it
  jax.jit(..., donate_argnames="state"), and stop using the old array [tried: no other clash remains; the peak falls by 128 bytes, to 980 bytes]
    :assume state donated
hlosh> :why copy %copy.5
%copy.5 copies %change, 256 bytes, because it is both output 3 and output 1
  %change is one value (m.py:4)
  it is both output 3 and output 1, which each need a buffer
to remove it
  return it once [tried: no other clash remains]
hlosh> :why alive %log
the argument `state['log']`, f32[32], holds 128 bytes of the peak of 1.1 KiB, because it is not donated, so the caller holds it for the whole run
  %copy.4 reads it last (m.py:5, inferred)
to hold less
  jax.jit(..., donate_argnames="state"), and stop using the old array [tried: no other clash remains; the peak falls by 128 bytes, to 980 bytes]
    :assume state donated
hlosh> :assume %new donated
error: %new is no parameter of the entry, so it cannot be donated; :memory lists those that are
hlosh> :assume state donated
assuming the donation of the argument `state`
  1 copy would go, moving 128 bytes: %copy.4
  the peak would go from 1.1 KiB to 980 bytes
  for 1 array, no output of the same size is free to take the buffer
hlosh> :copies --by cause
5 copies, moving 920 bytes
    moved  copies  runs  cause
512 bytes       2     2  read-after-write
256 bytes       1     1  shared
128 bytes       1     1  would go, as assumed
 24 bytes       1     1  constant
hlosh> :assume --clear
cleared 2 assumptions
hlosh> :load swap.hlo
swap: 3 computations, 10 instructions
hlosh> :run copy-insertion
copy-insertion: copies: 6 added, 2 removed, 0 added as special cases (revision 2)
cost, as far as known: bytes accessed 96 bytes -> 352 bytes+?
hlosh> :copies --by cause --open read-after-write
4 copies, moving 128 bytes+?
     moved  runs  copy     shape   cause
32 bytes+?   1+?  %copy.1  f32[8]  read-after-write
32 bytes+?   1+?  %copy.4  f32[8]  read-after-write
32 bytes+?   1+?  %copy.2  f32[8]  read-after-write
32 bytes+?   1+?  %copy.5  f32[8]  read-after-write
?: no upper bound is known; a loop of unknown trip count counts as one trip, and an unbounded size as 0
hlosh> :why alive %loop{1}
body:%s{1}, f32[8], holds 32 bytes of the peak of 97 bytes, because it is an output
  %copy.4 makes it
  the loop %loop changes it
  %copy.4 reads it last
hlosh> :load finished.hlo
finished: 2 computations, 16 instructions
hlosh> :why copy %saved
%saved copies %new, 32 bytes, because %done reads the old value after %newer has written the new
  %new is the old value
  %newer would write over it, since it updates in place
  %done reads the old value, and the schedule puts it after the write
  this goes by the module's schedule, on which its other buffers rely
to remove it
  read the updated array there, or make the update use what was read; the order of the lines does nothing [tried: no other clash remains]
hlosh> :why copy %done
%start moves %saved, 32 bytes, from main memory to memory space S(1)
hlosh> :why copy %two
%two is a fusion that holds %again
%again copies %two{0}, 32 bytes, because it is both output 2 and output 1
  %two{0} is one value
  it is both output 2 and output 1, which each need a buffer
to remove it
  return it once [tried: no other clash remains]
hlosh> :memory --top 1
finished: a peak of 140 bytes, over its schedule
besides, a peak of 32 bytes in memory space S(1)
in all: arguments 44 bytes, outputs 96 bytes, constants 0 bytes, temporaries 40 bytes
  ▃▄▅▅▅▅▆▆▆▆██  12 instructions
the peak is at %two
alive there: 44 bytes in 3 parameters, 96 bytes in 3 outputs
    size  buffer  shape   source       held
32 bytes  %x      f32[8]  parameter 0  as a parameter
and 5 more; --top N lists them
hlosh> :load overlap.hlo
overlap: 4 computations, 18 instructions
hlosh> :verify --layouts
overlap.hlo:23:3: warning: %moved: it overwrites in place an array that shift:%front reads at other positions, so it may read what it has already replaced
  %moved = s32[8] fusion(%v), kind=kLoop, calls=%shift
overlap.hlo:25:3: warning: %negated: a copy is missing: %negated writes over %doubled, which %late reads afterwards
  %negated = s32[8] fusion(%doubled), kind=kLoop, calls=%same
no errors in 18 instructions, 2 warnings
hlosh> :load sharded.hlo
sharded: 1 computation, 2 instructions
hlosh> :memory
sharded: an estimated peak of 2 KiB on each device, over the order of its text, since it has no schedule
in all: arguments 1 KiB, outputs 1 KiB, constants 0 bytes, temporaries 0 bytes
  ▄█  2 instructions
the peak is at %y
alive there: 1 KiB in 1 parameter, 1 KiB in 1 output
 size  buffer  shape       source       held
1 KiB  %x      f32[64,16]  parameter 0  as a parameter
1 KiB  %y      f32[64,16]  -            as an output
the module is not yet partitioned, so each device's share is inferred from the shardings
hlosh> :load examples/layers/dump
jit_loss: 2 revisions from 2 snapshots, for the CPU
this dump has no file for each pass; to see them, write it with XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'
hlosh> :why alive
%wrapped_broadcast, f32[8,8192,8192], holds 2 GiB of the peak of 18.5 GiB, because it is kept for the backward pass
  %broadcast.50 makes it (layers.py:11, inferred)
  %ynn_fusion.2 reads it last (layers.py:10)
  it is one of 18 buffers like it, which hold 18.1 GiB there
to hold less, one of these
  jax.checkpoint around layer*/attention (layers.py:11), with the layers in a lax.scan, as the CPU's compiler undoes one around unrolled layers; it saves at most 16.3 GiB of the peak [untried]
  compute layer*/attention (layers.py:11) in bfloat16; it saves at most 9.0 GiB of the peak [untried]
