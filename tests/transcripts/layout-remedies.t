# A remedy's commands work where they are printed, and none only moves the copy.
--- file reshaped.hlo
HloModule m, entry_computation_layout={(f32[4,2,3]{2,1,0})->f32[6,4]{1,0}}
ENTRY e {
  x = f32[4,2,3] parameter(0)
  flat = f32[4,6] reshape(x)
  ROOT turned = f32[6,4] transpose(flat), dimensions={1,0}
}
--- transcript
# In a dump, with a pin left from before.
hlosh> :load examples/dump
jit_edges: 11 revisions from 33 snapshots, for the CPU
hlosh> :pin result column-major
pinned: result column-major
to see the effect, :goto 8 and run layout assignment again
hlosh> :why copy %copy.5 > answer
$ (echo :pin result column-major; grep '^    :' answer; echo :find op=copy) > pasted.hlorc; hlosh examples/dump pasted.hlorc
pinned: result column-major
to see the effect, :goto 8 and run layout assignment again
now at revision 8 (dce)
no pins
pinned: %transpose {3,2,1,0}
pinned: %transpose {3,2,1,0}
pinned: %images.1 free
cpu-layout-assignment: 5 layouts changed, 2 copies added (revision 12)
cost: bytes accessed -24 KiB (-6.1%)
against a run without pins: copies 3 -> 2, moving 44.8 KiB -> 32.8 KiB
in %main.1
  %copy = f32[3,3,3,8]{3,2,1,0} copy(%transpose.1)
  ROOT %copy.1 = f32[4,8,16,16]{3,2,1,0} copy(%transpose.9)
2 matches

# Pinning the transpose and the reshape would leave no copy, but the reshape would move the data.
$ hlosh reshaped.hlo -c ':run cpu-layout-assignment' -c ':why copy %copy'
cpu-layout-assignment: 1 layout changed, 1 copy added (revision 2)
%copy turns f32[6,4] from {0,1} into {1,0}, 96 bytes, because
  %turned is {0,1}: then the transpose moves no data
    %turned wants operand 0 in {1,0}: on CPU operands are row-major by default
  %e has the result in {1,0}: the module's entry layout says so
to remove it
  let the result take any layout [tried: copies 1 -> 0, moving 96 bytes -> 0 bytes]
    :goto 1
    :pin result free
    :run cpu-layout-assignment

# A copy that a pin caused.
$ hlosh examples/layout/transpose_reshape.hlo -c ':pin %cube free' -c ':pin %turned {0,1,2}' -c ':run layout-assignment' -c ':why copy %copy'
pinned: %cube free
pinned: %cube free
pinned: %turned {0,1,2}
layout-assignment: 4 layouts changed, 1 copy added (revision 2)
against a run without pins: copies 1 -> 1, moving 96 bytes -> 96 bytes
%copy turns f32[3,4,2] from {0,1,2} into {1,0,2}, 96 bytes, because
  %turned is {0,1,2}: you asked for it with :pin %turned {0,1,2}
  %flat wants operand 0 in {1,0,2}: then the reshape moves no data
    {0,1} passes through %out, which is elementwise
    %main has the result in {0,1}: the module's entry layout says so
to remove it
  take back the pin [tried: copies 1 -> 0, moving 96 bytes -> 0 bytes]
    :goto 1
    :unpin %turned
    :run layout-assignment
