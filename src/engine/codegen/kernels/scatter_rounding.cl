// Adds to each bin the fixed-point sum that scatter_atomic.cl has left for it.

typedef ${type} T;
#define LIMBS ${limbs}

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL T* bins, idx bin_count, GLOBAL i64* sums, GLOBAL i32* scales, idx limb_bits,
    ${first_group}) {
  const idx bin = (idx)GROUP_ID * GROUP_SIZE + (idx)LOCAL_ID;
  if (bin >= bin_count) return;
  const i32 scale = scales[bin];
  if (scale == 0) return;
  const i64 high = sums[(i64)bin * LIMBS];
  const i64 low = LIMBS == 2 ? sums[(i64)bin * LIMBS + 1] : 0;
  const i64 carry = low >> limb_bits;
  const T fraction = ldexp((T)(low - carry * ((i64)1 << limb_bits)), -(int)limb_bits);
  T sum = ldexp((T)(high + carry) + fraction, scale - ${exponent_bias} - (int)limb_bits);
  if (scale == ${not_finite}) sum = high >> 32 == 0 ? INFINITY : (u32)high == 0 ? -INFINITY : NAN;
  bins[bin] += sum;
}
