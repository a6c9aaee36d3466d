# The LAPACK calls that JAX makes on the CPU. Each answer is easily checked by hand.
--- file m.hlo
HloModule m
ENTRY e {
  a = f32[2,2] constant({{4, 2}, {2, 10}})
  b = f32[2,2] constant({{3, 1}, {4, 3}})
  indefinite = f32[2,2] constant({{1, 2}, {2, 1}})
  lower = (f32[2,2]{0,1}, s32[]) custom-call(a), custom_call_target="lapack_spotrf_ffi", backend_config={uplo = 76 : ui8}
  upper = (f32[2,2]{0,1}, s32[]) custom-call(a), custom_call_target="lapack_spotrf_ffi", backend_config={uplo = 85 : ui8}
  fails = (f32[2,2]{0,1}, s32[]) custom-call(indefinite), custom_call_target="lapack_spotrf_ffi", backend_config={uplo = 76 : ui8}
  solved = f32[2,2]{0,1} custom-call(a, a), custom_call_target="lapack_strsm_ffi", backend_config={diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}
  lu = (f32[2,2]{0,1}, s32[2], s32[]) custom-call(b), custom_call_target="lapack_sgetrf_ffi"
  qr = (f32[2,2]{0,1}, f32[2]) custom-call(b), custom_call_target="lapack_sgeqrf_ffi"
  packed = f32[2,2]{0,1} get-tuple-element(qr), index=0
  factors = f32[2] get-tuple-element(qr), index=1
  q = f32[2,2]{0,1} custom-call(packed, factors), custom_call_target="lapack_sorgqr_ffi"
  misfit = (f32[2,2]{0,1}, s32[3], s32[]) custom-call(b), custom_call_target="lapack_sgetrf_ffi"
  ROOT other = f32[2,2]{0,1} custom-call(a), custom_call_target="lapack_ssyevd_ffi"
}
--- transcript
hlosh> :load m.hlo
m: 1 computation, 14 instructions, for the CPU
hlosh> :eval %lower
%lower{0} = f32[2,2] {{2, 2}, {1, 3}}
  min 1  max 3  mean 2  0 NaN  0 infinite
%lower{1} = s32[] 0
hlosh> :eval %upper
%upper{0} = f32[2,2] {{2, 1}, {2, 3}}
  min 1  max 3  mean 2  0 NaN  0 infinite
%upper{1} = s32[] 0
hlosh> :eval %fails{1}
%fails{1} = s32[] 2
hlosh> :eval %solved
%solved = f32[2,2] {{1, 0.5}, {0, 0.9}}
  min 0  max 1  mean 0.6  0 NaN  0 infinite
hlosh> :eval %lu
%lu{0} = f32[2,2] {{4, 3}, {0.75, -1.25}}
  min -1.25  max 4  mean 1.625  0 NaN  0 infinite
%lu{1} = s32[2] {2, 2}
  min 2  max 2  mean 2  0 NaN  0 infinite
%lu{2} = s32[] 0
hlosh> :eval %qr
%qr{0} = f32[2,2] {{-5, -3}, {0.5, 1}}
  min -5  max 1  mean -1.625  0 NaN  0 infinite
%qr{1} = f32[2] {1.6, 0}
  min 0  max 1.6  mean 0.8  0 NaN  0 infinite
hlosh> :eval %q
%q = f32[2,2] {{-0.6, -0.8}, {-0.8, 0.6}}
  min -0.8  max 0.6  mean -0.4  0 NaN  0 infinite
hlosh> :eval %misfit
error: cannot evaluate %misfit: its shapes or options do not fit lapack_sgetrf_ffi
hlosh> :eval
error: cannot evaluate %other: it is a LAPACK routine, lapack_ssyevd_ffi, which hlosh cannot run
