# :save --modern spells each enum as XLA reads it, and a plain :save as it was written.
--- file m.hlo
HloModule m
ENTRY main {
  v = f32[4,4] parameter(0)
  w = f32[1,4,4] parameter(1)
  unset = f32[4] custom-call(v), custom_call_target="f", api_version=API_VERSION_UNSPECIFIED
  lower = f32[4] custom-call(v), custom_call_target="f", api_version=api_version_typed_ffi, padding_type=padding_same
  product = f32[4,4] dot(v, v), lhs_contracting_dims={1}, rhs_contracting_dims={0}, algorithm=ALG_DOT_F32_F32_F32
  forward = f32[1,1,4] convolution(w, w), window={size=4}, dim_labels=b0f_o0i->bf0, convolution_kind=FPROP
}
--- transcript
hlosh> :load m.hlo
m: 1 computation, 6 instructions
hlosh> :save - --modern
HloModule m

ENTRY %main (v: f32[4,4], w: f32[1,4,4]) -> f32[1,1,4] {
  %v = f32[4,4] parameter(0)
  %w = f32[1,4,4] parameter(1)
  %unset = f32[4] custom-call(%v), custom_call_target="f"
  %lower = f32[4] custom-call(%v), padding_type=PADDING_SAME, custom_call_target="f", api_version=API_VERSION_TYPED_FFI
  %product = f32[4,4] dot(%v, %v), lhs_contracting_dims={1}, rhs_contracting_dims={0}, algorithm=dot_f32_f32_f32
  ROOT %forward = f32[1,1,4] convolution(%w, %w), window={size=4}, dim_labels=b0f_o0i->bf0, convolution_kind=fprop
}

hlosh> :save same.hlo
wrote same.hlo (517 bytes)
$ cmp m.hlo same.hlo
