# Rewrites that hold for real numbers, and not for every type.
--- file complex-all-reduce.hlo
HloModule a, replica_count=4
sum { a = c64[] parameter(0)
 b = c64[] parameter(1)
 ROOT c = c64[] add(a,b) }
ENTRY m { c = c64[1] constant({(inf,1)})
 ROOT r = c64[1] all-reduce(c), replica_groups={}, to_apply=sum }
--- file e8m0.hlo
HloModule a
ENTRY m { x = f8e8m0fnu[] constant(1)
 y = f8e8m0fnu[] constant(0.5)
 n = f8e8m0fnu[] negate(y)
 ROOT r = f8e8m0fnu[] add(x,n) }
--- transcript
hlosh> :load complex-all-reduce.hlo
a: 2 computations, 5 instructions
hlosh> :run all-reduce-simplifier
all-reduce-simplifier: 9 instructions added, 1 removed (revision 2)
cost: flops +4 (+400.0%), bytes accessed +64 bytes (+400.0%), bytes sent -12 bytes (-100.0%)
hlosh> :run constant_folding
constant_folding: 1 instruction added, 10 removed (revision 3)
cost: flops -5 (-100.0%), bytes accessed -80 bytes (-100.0%)
hlosh> :list
ENTRY %m () -> c64[1] {
  ROOT %constant.6 = c64[1] constant({(inf, 4)})
}
... and 1 other computation; see :list --computations
hlosh> :load e8m0.hlo --as e8m0
e8m0: 1 computation, 4 instructions
hlosh> :run algsimp
algsimp: nothing changed (revision 2)
hlosh> :why not algsimp %r
algsimp passes over %r:
  add-negation  %r: subtract takes over the sign change of %n; but f8e8m0fnu has no sign, so a negation is NaN
