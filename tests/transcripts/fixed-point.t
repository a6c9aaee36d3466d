# --fix ends when a whole round changes nothing.
--- transcript
hlosh> :load examples/counting_loop.hlo
counting_loop: 4 computations, 24 instructions
hlosh> :run simplify-while-loops,while-loop-invariant-code-motion --fix
simplify-while-loops: 2 instructions removed, 22 left (revision 2)
cost, as far as known: flops -8 (-29.6%), bytes accessed -96 bytes (-29.9%)
while-loop-invariant-code-motion: 2 instructions added, 1 removed (revision 3)
simplify-while-loops: 1 instruction removed, 22 left (revision 4)
while-loop-invariant-code-motion: nothing changed (revision 5)
simplify-while-loops: nothing changed (revision 6)
while-loop-invariant-code-motion: nothing changed (revision 7)
a fixed point, after 3 rounds
