// What the kernels of the seeded watershed share. They take 16 voxels at a time.

typedef uint16 Lanes;

// The height, level or number of steps of a voxel that the flood does not reach.
#define DRY UINT_MAX

// Neighbours are numbered -x, +x, -y, +y, -z, +z.
#define FACE_OFFSET(n) ((int3)(n / 2 == 0, n / 2 == 1, n / 2 == 2) * (n % 2 * 2 - 1))

// Defines `name`, which loads the vector at a place, and `name_around`, which loads its neighbours but for the lanes
// that come from the vector itself. Those are left to `shift_own`. Beyond the block there is `outside`.
#define DEFINE_LOADS(name, type)                                                                                 \
    INLINE Lanes name(global const type* volume, Shape shape, int3 at, uint outside) {                           \
        if (at.y < 0 || at.y >= shape.y || at.z < 0 || at.z >= shape.z) return outside;                          \
        const Lanes held =                                                                                       \
            convert_uint16(*(global const JOIN(type, 16)*)(volume + row_start(shape, at.y, at.z) + at.x));       \
        return at.x + SIXTEEN_INDICES < shape.x ? held : (Lanes)outside;                                         \
    }                                                                                                            \
    INLINE uint2 name##_around(global const type* volume, Shape shape, int3 at, uint outside, Lanes around[6]) { \
        UNROLL for (int n = 2; n < 6; ++n) around[n] = name(volume, shape, at + FACE_OFFSET(n), outside);        \
        global const type* row = volume + row_start(shape, at.y, at.z) + at.x;                                   \
        return (uint2)(at.x > 0 ? row[-1] : outside, at.x + 16 < shape.x ? row[16] : outside);                   \
    }

DEFINE_LOADS(words_at, uint)

INLINE void shift_own(Lanes own, uint2 ends, Lanes around[6]) {
    around[0] = SHIFT_IN_FIRST(ends.x, own);
    around[1] = SHIFT_IN_LAST(own, ends.y);
}
