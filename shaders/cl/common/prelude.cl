// Prepended to every program. core/compute defines the upper-case macros that it relies on.

// A fused multiply-add rounds differently, and results must be the same on every device. So no compiler may fuse by
// itself, and kernels call `fma` where they want it. They use no doubles either, which many GPUs lack.
#pragma OPENCL FP_CONTRACT OFF

// Oclgrind cannot run what LLVM makes of `restrict` in an inlined function. It also gets min, max and clamp wrong if
// one operand is a vector and another a scalar, so we never mix those. Nor do we turn a comparison of vectors into
// 0 and 1 of the same width.
#if SIMULATED
#define restrict
#endif

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

// A vector of LANES values of a scalar type, and a conversion to it.
#define VECTOR(type) JOIN(type, LANES)
#define CONVERT(type) JOIN(convert_, VECTOR(type))
#define LOAD_UNALIGNED(pointer) JOIN(vload, LANES)(0, pointer)
#define STORE_UNALIGNED(value, pointer) JOIN(vstore, LANES)(value, 0, pointer)

// Which lanes are foreground. NaN is not.
#define IS_SET(values) (~!(values) & ((values) == (values)))

// Arrays of vectors stay in registers only in functions that are inlined and loops that are unrolled.
#if ON_RUSTICL
// It inlines everything anyway, and with the attribute it compiles some kernels wrongly.
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")

// A prefetch hint. The address may lie beyond the end of a buffer.
#if ON_POCL_CPU
#define PREFETCH(pointer) __builtin_prefetch(pointer, 0, 2)
#else
#define PREFETCH(pointer)
#endif

// Non-atomic accesses to a word that other work-items use concurrently, where a stale value is harmless. Oclgrind
// cannot know that, so they are atomic under it.
INLINE uint peek(global uint* word) {
    return SIMULATED ? atomic_or(word, 0) : *word;
}

INLINE void poke(global uint* word, uint value) {
    if (SIMULATED) {
        atomic_xchg(word, value);
    } else {
        *word = value;
    }
}

// The word that begins `bits` into `low` and goes on in `high`. Oclgrind cannot run what LLVM makes of two shifts.
INLINE uint funnel_shift(uint low, uint high, int bits) {
    return upsample(high, low) >> bits;
}

// The size of a block, and the padded length of its rows.
typedef struct {
    int x, y, z, pitch;
} Shape;

// The body of a kernel started by Device::launch_each. A work-item takes one item on a GPU, and a range of items on a
// CPU.
#define FOR_EACH(item, count)                                              \
    for (long item = get_global_id(0) * ITEMS_PER_WORK_ITEM,               \
              item##_end = min(item + ITEMS_PER_WORK_ITEM, (long)(count)); \
         item < item##_end; ++item)

// Unlike get_group_id, it also holds for a launch in pieces.
#define OWN_GROUP (uint)(get_global_id(0) / GROUP_SIZE)

// The column, y and z of an item, where each row holds `per_row` items. Division in 64 bits is slow on a GPU.
INLINE int3 locate(uint item, uint per_row, uint height) {
    const uint row = item / per_row;
    return (int3)(item - row * per_row, row % height, row / height);
}

INLINE long row_start(Shape shape, int y, int z) {
    return ((long)z * shape.y + y) * shape.pitch;
}

#define SIXTEEN_INDICES (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

#ifdef LANES
#if LANES == 2
#define LANE_INDICES (int2)(0, 1)
#elif LANES == 4
#define LANE_INDICES (int4)(0, 1, 2, 3)
#elif LANES == 8
#define LANE_INDICES (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#else
#define LANE_INDICES SIXTEEN_INDICES
#endif

INLINE VECTOR(float) multiply_add(float weight, VECTOR(float) values, VECTOR(float) sums) {
    return fma((VECTOR(float))weight, values, sums);
}

// PoCL's own `any` goes lane by lane.
INLINE bool any_lane(VECTOR(int) truths) {
#if LANES == 16
    const ulong2 bytes = as_ulong2(convert_char16(truths));
    return (bytes.x | bytes.y) != 0;
#else
    return any(truths);
#endif
}

#ifdef OUTPUT
// Rounds to nearest, with ties to even. It saturates, and NaN gives 0.
INLINE VECTOR(OUTPUT) round_to_output(VECTOR(float) values) {
#if OUTPUT_IS_FLOAT
    return values;
#else
    values = values == values ? values : 0.0f;
#if OUTPUT_BYTES >= 4
    return JOIN(CONVERT(OUTPUT), _sat_rte)(values);
#else
    // Adding 1.5 * 2^23 leaves the rounded integer in the low bits. PoCL's own conversion goes lane by lane.
    values = values > (float)OUTPUT_LOWEST ? values : (float)OUTPUT_LOWEST;
    values = values < (float)OUTPUT_HIGHEST ? values : (float)OUTPUT_HIGHEST;
    return CONVERT(OUTPUT)(JOIN(as_int, LANES)(values + 0x1.8p23f) - as_int(0x1.8p23f));
#endif
#endif
}
#endif
#endif
