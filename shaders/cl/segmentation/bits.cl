// Masks packed as one bit per voxel.

// One bit for each lane that is true.
INLINE uint bits_of(int16 truths) {
#if ON_POCL_CPU && defined(__AVX__)
    // The compiler does not find this instruction by itself.
    return __builtin_ia32_movmskps256(as_float8(truths.lo)) | __builtin_ia32_movmskps256(as_float8(truths.hi)) << 8;
#else
    const int16 bits = truths & ((int16)1 << SIXTEEN_INDICES);
    const int8 eight = bits.lo | bits.hi;
    const int4 four = eight.lo | eight.hi;
    return four.x | four.y | four.z | four.w;
#endif
}

// The bits of the word at `x` that lie within a row of `width`.
INLINE uint bits_within(int x, int width) {
    return width - x >= 32 ? ~0u : (1u << (width - x)) - 1;
}

INLINE int lowest_bit(uint bits) {
    return 31 - clz(bits & -bits);
}

// Sets `word` to the 32 voxels of a row from `x` on, for which `test` of the vector `values` holds.
#define PACK_WORD(word, type, row, x, width, test)                                     \
    uint word = 0;                                                                     \
    UNROLL for (int part = 0; part < 32; part += 16) {                                 \
        if (x + part >= width) break;                                                  \
        const JOIN(type, 16) values = *(global const JOIN(type, 16)*)(row + x + part); \
        word |= bits_of(convert_int16(test)) << part;                                  \
    }                                                                                  \
    word &= bits_within(x, width);
