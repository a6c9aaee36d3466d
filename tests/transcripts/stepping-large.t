# Many steps, many changes and long lines are shown briefly.
--- file wide.sh
echo 'HloModule wide'
echo 'ENTRY main {'
echo 'x = f32[] parameter(0)'
echo 'first = f32[] negate(x)'
echo 'second = f32[] negate(x)'
for i in $(seq 30); do echo "dead$i = f32[] abs(second)"; done
echo "ROOT all = tuple($(seq 500 | sed 's/.*/x,/' | xargs) second, $(seq 478 | sed 's/.*/x,/' | xargs) first)"
echo '}'
--- transcript
$ sh wide.sh > wide.hlo
hlosh> :load wide.hlo
wide: 1 computation, 34 instructions
hlosh> :step cse
1  same-value  %second: %first already computes the same
   - %second = f32[] negate(%x)
   - ROOT %all = (f32[], f32[], f32[], f32[], f32[...x, %x, %x, %x, %x, %second, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, ...
   + ROOT %all = (f32[], f32[], f32[], f32[], f32[...x, %x, %x, %x, %x, %first, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %...
   - %dead30 = f32[] abs(%second)
   + %dead30 = f32[] abs(%first)
   - %dead29 = f32[] abs(%second)
   + %dead29 = f32[] abs(%first)
   - %dead28 = f32[] abs(%second)
   + %dead28 = f32[] abs(%first)
   - %dead27 = f32[] abs(%second)
   + %dead27 = f32[] abs(%first)
   - %dead26 = f32[] abs(%second)
   + %dead26 = f32[] abs(%first)
   - %dead25 = f32[] abs(%second)
   + %dead25 = f32[] abs(%first)
   ... and 24 more changes; :diff lists them
cse: at step 1 of 30
hlosh> :undo
undid 2 (cse); now at revision 1 (input)
hlosh> :step dce 1000
steps 1 to 25 not shown: 25 unused
26  unused  %dead5: nothing reads it, and it has no side effect
    - %dead5 = f32[] abs(%second)
27  unused  %dead4: nothing reads it, and it has no side effect
    - %dead4 = f32[] abs(%second)
28  unused  %dead3: nothing reads it, and it has no side effect
    - %dead3 = f32[] abs(%second)
29  unused  %dead2: nothing reads it, and it has no side effect
    - %dead2 = f32[] abs(%second)
30  unused  %dead1: nothing reads it, and it has no side effect
    - %dead1 = f32[] abs(%second)
dce: 30 instructions removed, 4 left (revision 3)
cost: flops -30 (-93.8%), bytes accessed -240 bytes (-93.8%)
hlosh> :step cse
1  same-value  %second: %first already computes the same
   - %second = f32[] negate(%x)
   - ROOT %all = (f32[], f32[], f32[], f32[], f32[...x, %x, %x, %x, %x, %second, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, ...
   + ROOT %all = (f32[], f32[], f32[], f32[], f32[...x, %x, %x, %x, %x, %first, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %...
cse: 1 instruction removed, 3 left (revision 4)
cost: flops -1 (-50.0%), bytes accessed -8 bytes (-50.0%)
