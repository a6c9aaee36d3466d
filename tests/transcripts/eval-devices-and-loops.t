# Values on several devices, and a NaN that starts inside a loop.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :eval
on all 4 replicas
  %result{0} = f32[64,32] {{0.250427425, 0.615104616, 0.996699214, ..., -0.331262, -1.3114903, 0.587405324}, ..., {-0.635147393, -0.263245851, 0.694949806, ..., -0.761375666, -0.676355183, 0.0360728614}}
    min -2.16949  max 1.95659  mean -0.0203959  0 NaN  0 infinite
  %result{1} = f32[] 32592.2812
hlosh> :eval %local_loss --seed 7 -o loss.npy
on replica 0
  %local_loss = f32[] 8355.63184
on replica 1
  %local_loss = f32[] 8603.43359
on replica 2
  %local_loss = f32[] 7930.33838
on replica 3
  %local_loss = f32[] 8774.61621
wrote loss.npy; its first dimension is the device
hlosh> :load examples/fading_level.hlo
fading_level: 3 computations, 22 instructions
hlosh> :eval --first-nan
%logged is the first to make an infinity, in iteration 4 of %loop
  %logged = f32[] log(%lower)
  %logged = f32[] -inf
  %lower = f32[] 0
%term turns it into a NaN, in iteration 4 of %loop
  %term = f32[] multiply(%lower, %logged)
