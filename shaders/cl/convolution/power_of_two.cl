// 2^x for x <= 0, to within 3e-7. PoCL's own exp2 is several times slower.
INLINE VECTOR(float) power_of_two(VECTOR(float) x) {
#if GPU_STYLE
    // The accuracy of native_exp2 is up to the driver, and Intel's can be too coarse.
    return exp2(x);
#else
    const VECTOR(float) shifted = x + 0x1.8p23f;
    const VECTOR(float) f = x - (shifted - 0x1.8p23f);
    const float coefficients[6] = {0.00133336f, 0.00961813f, 0.05550411f, 0.24022651f, 0.69314718f, 1};
    VECTOR(float) fraction = 0.00015404f;
    UNROLL for (int n = 0; n < 6; ++n) fraction = fma(f, fraction, (VECTOR(float))coefficients[n]);
    return JOIN(as_float, LANES)(JOIN(as_int, LANES)(fraction) + (JOIN(as_int, LANES)(shifted) << 23));
#endif
}
