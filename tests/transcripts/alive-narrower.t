# A narrower type also shrinks the value that the asked one is made from, so the bound counts both.
--- file m.hlo
HloModule m, is_scheduled=true
ENTRY e {
  x = f32[1024] parameter(0)
  wide = f32[1024,1024] broadcast(x), dimensions={0}, metadata={source_file="m.py" source_line=4}
  bent = f32[1024,1024] sine(wide), metadata={source_file="m.py" source_line=5}
  ROOT part = f32[1024,3] slice(bent), slice={[0:1024], [0:3]}, metadata={source_file="m.py" source_line=6}
}
--- transcript
hlosh> :load m.hlo
m: 1 computation, 4 instructions
hlosh> :why alive %bent
%bent, f32[1024,1024], holds 4 MiB of the peak of 4.0 MiB, because it is still to be read
  %bent makes it (m.py:5)
  %part reads it last (m.py:6)
to hold less
  compute m.py:5 in bfloat16; it saves at most 2 MiB of the peak [untried]
