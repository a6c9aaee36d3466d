# An edit is verified and becomes a revision; a bad one changes nothing and is kept for another try.
--- file m.hlo
HloModule m, entry_computation_layout={(f32[2]{0}, f32[3]{0})->f32[2]{0}}

ENTRY main (a: f32[2], b: f32[3]) -> f32[2] {
  a = f32[2] parameter(0)
  b = f32[3] parameter(1)
  x = f32[2] negate(a)  // stays
  y = f32[2] abs(a)
  ROOT r = f32[2] add(f32[2] x, f32[2] y)
}
--- file broken.hlo
ENTRY main {
  a = f32[2] parameter(0)
  x = f32[3] negate(a)
  ROOT y = s32[2] abs(a)
}
--- transcript
hlosh> :load m.hlo
m: 1 computation, 5 instructions
hlosh> :edit %x = f32[2] sqrt(y)
edited (revision 2)
hlosh> :edit %r = f32[4] concatenate(x, y), dimensions={0}
edited (revision 3)
hlosh> :save -
HloModule m, entry_computation_layout={(f32[2]{0}, f32[3]{0})->f32[4]}

ENTRY main (a: f32[2], b: f32[3]) -> f32[4] {
  a = f32[2] parameter(0)
  b = f32[3] parameter(1)
  y = f32[2] abs(a)
  x = f32[2] sqrt(y)  // stays
  ROOT r = f32[4] concatenate(x, y), dimensions={0}
}
hlosh> :edit %y = f32[2] add(a, b)
error: the edit makes 1 error:
  %y: operand 1 (%b): expected f32[2], found f32[3]
nothing was changed; :edit %y opens what you typed
hlosh> :edit %y = f32[3] abs(b)
error: the edit makes 2 errors:
  %x: result: expected f32[3], found f32[2]
  %r: result: expected f32[5], found f32[4]
nothing was changed; :edit %y opens what you typed
hlosh> :edit %y = f32[2] abs(a
error: <edited>:7:3: expected ',' or ')', found 'x'
    x = f32[2] sqrt(y)  // stays
    ^
nothing was changed; :edit %y opens what you typed
hlosh> :edit %y = f32[2] abs(x)
error: <edited>:6:3: %y depends on itself; break the cycle
    y = f32[2] abs(x)
    ^
nothing was changed; :edit %y opens what you typed
hlosh> :edit %z = f32[2] abs(a)
error: no instruction named '%z'; :find name=GLOB searches the names
hlosh> :edit %y = f32[2] abs(a)
nothing changed
hlosh> :log
  rev  pass   instructions  copies  collectives
    1  input             5       0            0
    2  edit              5       0            0
*   3  edit              5       0            0
$ EDITOR='sed -i s/abs/sign/' hlosh m.hlo -c ':edit %y' -c ':show %y' | head -2
edited (revision 2)
%y = f32[2] sign(%a)
$ EDITOR='sed -i s/negate/floor/' hlosh m.hlo -c ':edit main' -c ':find op=floor'
edited (revision 2)
in %main
  %x = f32[2] floor(%a)
1 match
$ EDITOR='sed -i s/Module.m/Module\ n/' hlosh m.hlo -c ':edit' -c ':save -' | head -2
edited (revision 2)
HloModule n, entry_computation_layout={(f32[2]{0}, f32[3]{0})->f32[2]{0}}
$ printf ':edit %%y = f32[2] abs(b)\n:edit %%y\n:save -\n' | EDITOR="sed -i 's/abs(b)/ceil(a)/'" hlosh m.hlo | grep ceil
error: the edit makes 1 error:
  %y: result: expected f32[3], found f32[2]
nothing was changed; :edit %y opens what you typed
  y = f32[2] ceil(a)
$ EDITOR=false hlosh m.hlo -c ':edit %y'
error: the editor failed (exit status 1), so nothing was changed; check EDITOR
[exit 1]
$ EDITOR='truncate -s 0' hlosh m.hlo -c ':edit %y'
nothing changed
$ EDITOR= hlosh m.hlo -c ':edit %y'
error: there is no terminal to edit on; set EDITOR, or type :edit %x = ...
[exit 1]
hlosh> :load broken.hlo
module_main: 1 computation, 3 instructions
hlosh> :edit %x = negate(a)
edited (revision 2); 1 error left
hlosh> :run dce
error: module_main@2:4:3: %y: result: expected f32[2], found s32[2]
cannot run a pass while the module has errors; :verify lists them, and :edit mends them
hlosh> :edit ROOT y = f32[2] abs(a)
edited (revision 3)
hlosh> :run dce
dce: 1 instruction removed, 2 left (revision 4)
cost: flops -2 (-50.0%), bytes accessed -16 bytes (-50.0%)
