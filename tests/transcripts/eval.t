# Arguments in, values out.
--- file m.hlo
ENTRY main {
  x = f32[2,3] parameter(0)
  n = s32[] parameter(1)
  wide = bf16[3,5,40] iota(), iota_dimension=2
  mask = f32[] constant(-inf)
  masks = f32[2,3] broadcast(mask), dimensions={}
  masked = f32[2,3] maximum(x, masks)
  ROOT out = (f32[2,3], s32[]) tuple(masked, n)
}
--- file good.txt
a remark
argument f32[2,3] { {1, 2, 3}, {4, 5, 6} }

argument s32[] -7
--- file short.txt
argument f32[2,3] { {1, 2, 3}, {4, 5, 6} }
--- file wrong.txt
argument f32[3] {1, 2, 3}
--- transcript
hlosh> :load m.hlo
hlosh> :eval --args good.txt -o out.npy
hlosh> :eval --args out.0.npy,out.1.npy
hlosh> :eval %wide
hlosh> :eval --first-nan
hlosh> :eval --args short.txt
hlosh> :eval --args wrong.txt
hlosh> :eval --args out.1.npy,out.0.npy
hlosh> :eval -o out.txt
$ head -c 140 out.0.npy > cut.npy; cp good.txt text.npy
hlosh> :eval --args cut.npy,out.1.npy
hlosh> :eval --args text.npy,out.1.npy
$ hlosh --json m.hlo -c ':eval --args good.txt'
