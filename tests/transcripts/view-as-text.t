# Pictures in each format, :view as text, and :set view auto.
--- transcript
hlosh> :load examples/train_step.hlo
train_step: 5 computations, 49 instructions
hlosh> :dot --expand -o main.svg
wrote main.svg: %main
hlosh> :dot %grad --radius 2 --color replication -o grad.png
wrote grad.png: Around %grad in %body
hlosh> :dot --why %local_loss -o why.pdf
wrote why.pdf: Why %local_loss has this replication
hlosh> :run cse
cse: 1 instruction removed, 48 left (revision 2)
cost: flops -512, bytes accessed -6 KiB (-0.6%)
hlosh> :dot --diff -o cse.png
wrote cse.png: 0 added, 1 removed, 1 changed
hlosh> :view --why %local_loss
Why %local_loss has this replication
train_step@2
◉ %targets     parameter 2  f32[16,32]{1,0}; unique (1 more user)
│              4. %targets is an entry parameter
│              without parameter_replication
◉ %error       subtract  f32[16,32]{1,0}; unique (1 more operand) (1 more user)
│              3. %error reads %targets
◉ %squared     multiply  f32[16,32]{1,0}; unique
│              2. %squared reads %error
◉ %local_loss  reduce  f32[]; dimensions={0,1}; by add; 1: constant 0; unique (1 user)
               1. %local_loss reads %squared
hlosh> :set view auto
hlosh> :step dce
1  unused  %worst: nothing reads it, and it has no side effect
   - %worst = f32[] reduce(%size, %zero), dimensions={0,1}, to_apply=%largest
dce: at step 1 of 3
0 added, 1 removed, 0 changed
Before: revision 2 (cse). After: step 1 of revision 3 (dce)
● %size   abs  f32[16,32]{1,0} (1 operand)
◉ %worst  reduce  f32[]; dimensions={0,1}; by maximum; 1: constant 0; − removed
          step 1, unused: nothing reads it, and
          it has no side effect
