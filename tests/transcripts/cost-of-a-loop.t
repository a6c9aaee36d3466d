# Cost and memory of a training loop with collectives.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :cost --top 3
train_step: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
  flops  bytes accessed  bytes sent  share
524,288         112 KiB           0  44.6%  %guess  dot x8  train.py:12
524,288         112 KiB           0  44.6%  %local_grad  dot x8  train.py:13
 65,536          14 KiB           0   5.6%  %output  dot  train.py:20
and 18 more; --top N lists them
hlosh> :cost --by source --sort sent --top 2
train_step: flops 1.17 M, transcendentals 0, bytes accessed 1000 KiB, bytes sent 108 KiB
 flops  bytes accessed  bytes sent  share of bytes sent  source       scope
16,384         128 KiB      96 KiB                88.9%  train.py:14  train_step
 4,096        48.0 KiB      12 KiB                11.1%  train.py:24  train_step
and 8 more; --top N lists them
hlosh> :cost %loop
%loop: flops 1.10 M, transcendentals 0, bytes accessed 912 KiB, bytes sent 96 KiB
that is 8 trips of body
hlosh> :run dce
dce: 5 instructions removed, 44 left (revision 2)
cost: flops -1,023 (-0.1%), bytes accessed -6.0 KiB (-0.6%)
hlosh> :assert flops < 1M
error: assertion failed: found 1,173,521 flops, expected fewer than 1,000,000
hlosh> :memory --top 4
train_step: an estimated peak of 38.0 KiB on each device, over the order of its text, since it has no schedule
in all: arguments 14 KiB, outputs 8.0 KiB, constants 24 bytes, temporaries 24.0 KiB
  ▃▃▃▃▃▅▅▅▅▅▅▅▅▅▅▅▆▇█▆██▆▅▅▅▅▅▅▅▅▅▅▅▅▅▆▅▆▆▅  41 instructions
the peak is at %grad (train.py:14), inside %loop (train.py:19)
alive there: 14 KiB in 3 parameters, 24 bytes in 6 constants, 24.0 KiB in 4 temporaries
 size  buffer       shape            source       held
8 KiB  %weights     f32[64,32]{1,0}  weights      as a parameter
8 KiB  %state{1}    f32[64,32]{1,0}  train.py:15  until %summed
8 KiB  %local_grad  f32[64,32]{1,0}  train.py:13  until %grad
8 KiB  %grad        f32[64,32]{1,0}  train.py:14  until %update
and 9 more; --top N lists them
hlosh> :assert peak-bytes <= 64KiB
hlosh> :memory --at 8 --top 3
train_step: an estimated peak of 38.0 KiB on each device, over the order of its text, since it has no schedule
in all: arguments 14 KiB, outputs 8.0 KiB, constants 24 bytes, temporaries 24.0 KiB
  ▃▃▃▃▃▅▅▅▅▅▅▅▅▅▅▅▆▇█▆██▆▅▅▅▅▅▅▅▅▅▅▅▅▅▆▅▆▆▅  41 instructions
22.0 KiB are in use at position 8, %more (train.py:19), inside %loop (train.py:19)
alive there: 14 KiB in 3 parameters, 24 bytes in 6 constants, 8.0 KiB in 3 temporaries
 size  buffer      shape            source       held
8 KiB  %weights    f32[64,32]{1,0}  weights      as a parameter
8 KiB  %so_far{1}  f32[64,32]{1,0}  train.py:15  until %summed
4 KiB  %inputs     f32[16,64]{1,0}  inputs       as a parameter
and 9 more; --top N lists them
hlosh> :memory --at 9999
error: the curve ends at position 40; give an earlier one
