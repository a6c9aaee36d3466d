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
hlosh> :edit %x = f32[2] sqrt(y)
hlosh> :edit %r = f32[4] concatenate(x, y), dimensions={0}
hlosh> :save -
hlosh> :edit %y = f32[2] add(a, b)
hlosh> :edit %y = f32[3] abs(b)
hlosh> :edit %y = f32[2] abs(a
hlosh> :edit %y = f32[2] abs(x)
hlosh> :edit %z = f32[2] abs(a)
hlosh> :edit %y = f32[2] abs(a)
hlosh> :log
$ EDITOR='sed -i s/abs/sign/' hlosh m.hlo -c ':edit %y' -c ':show %y' | head -2
$ EDITOR='sed -i s/negate/floor/' hlosh m.hlo -c ':edit main' -c ':find op=floor'
$ EDITOR='sed -i s/Module.m/Module\ n/' hlosh m.hlo -c ':edit' -c ':save -' | head -2
$ printf ':edit %%y = f32[2] abs(b)\n:edit %%y\n:save -\n' | EDITOR="sed -i 's/abs(b)/ceil(a)/'" hlosh m.hlo | grep ceil
$ EDITOR=false hlosh m.hlo -c ':edit %y'
$ EDITOR='truncate -s 0' hlosh m.hlo -c ':edit %y'
$ EDITOR= hlosh m.hlo -c ':edit %y'
hlosh> :load broken.hlo
hlosh> :edit %x = negate(a)
hlosh> :run dce
hlosh> :edit ROOT y = f32[2] abs(a)
hlosh> :run dce
