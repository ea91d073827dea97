// 2^x for x <= 0, to within 3e-7. PoCL's own exp2 is several times slower.
INLINE Lanes power_of_two(Lanes x) {
#if GPU_STYLE
    return native_exp2(x);
#else
    const Lanes shifted = x + 0x1.8p23f;
    const Lanes f = x - (shifted - 0x1.8p23f);
    const Lanes fraction =
        1 + f * (0.69314718f +
                 f * (0.24022651f + f * (0.05550411f + f * (0.00961813f + f * (0.00133336f + f * 0.00015404f)))));
    return JOIN(as_float, LANES)(JOIN(as_int, LANES)(fraction) + (JOIN(as_int, LANES)(shifted) << 23));
#endif
}
