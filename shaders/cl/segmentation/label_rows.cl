// Iterates over a label volume, 16 voxels at a time. A work-item visits neighbouring voxels, so it can accumulate for
// one label in registers, and write to memory only when the label changes. On a GPU it takes a few rows of one column,
// and on a CPU whole rows. `launch_over_labels` starts such kernels.

#if GPU_STYLE
#define ROWS_AT_ONCE 16
#define OWN_COLUMNS(shape) ((int2)(0, 16) + (int)((uint)get_global_id(0) % (shape.pitch / 16) * 16))
#define FIRST_ROW(shape) ((long)((uint)get_global_id(0) / (shape.pitch / 16)) * ROWS_AT_ONCE)
#else
#define ROWS_AT_ONCE 1024
#define OWN_COLUMNS(shape) ((int2)(0, shape.pitch))
#define FIRST_ROW(shape) (get_global_id(0) * ROWS_AT_ONCE)
#endif

// `place` is the first of the 16 voxels.
#define FOR_EACH_VECTOR(place, shape)                                                     \
    for (long first = FIRST_ROW(shape), rows = (long)shape.y * shape.z; first < rows;     \
         first += get_global_size(0) * ROWS_AT_ONCE)                                      \
        for (uint row = first; row < min(first + ROWS_AT_ONCE, rows); ++row)              \
            for (int3 place = (int3)(OWN_COLUMNS(shape).x, row % shape.y, row / shape.y); \
                 place.x < OWN_COLUMNS(shape).y; place.x += 16)

// Outside the volume, labels are 0.
INLINE uint16 labels_at(global const INPUT* labels, Shape shape, int3 place) {
    const uint16 held =
        convert_uint16(*(global const JOIN(INPUT, 16)*)(labels + row_start(shape, place.y, place.z) + place.x));
    return place.x + 16 <= shape.x ? held : held & as_uint16(place.x + SIXTEEN_INDICES < shape.x);
}

// The labels of a row that lies `dy` and `dz` away, shifted by -1, 0 and 1 along x.
INLINE void labels_around(global const INPUT* labels, Shape shape, int3 place, int dy, int dz, uint16 shifted[3]) {
    place += (int3)(0, dy, dz);
    shifted[0] = shifted[1] = shifted[2] = 0;
    if (place.y < 0 || place.y >= shape.y || place.z < 0 || place.z >= shape.z) return;
    global const INPUT* row = labels + row_start(shape, place.y, place.z) + place.x;
    if (!GPU_STYLE && place.x > 0 && place.x + 16 < shape.x) {
        UNROLL for (int n = 0; n < 3; ++n) shifted[n] = convert_uint16(vload16(0, row + n - 1));
        return;
    }
    const uint16 middle = labels_at(labels, shape, place);
    shifted[0] = (uint16)(place.x > 0 ? (uint)row[-1] : 0u, middle.s012, middle.s3456, middle.s789abcde);
    shifted[1] = middle;
    shifted[2] = (uint16)(middle.s12345678, middle.s9abc, middle.sdef, place.x + 16 < shape.x ? (uint)row[16] : 0u);
}

INLINE uint lane_of(uint16 values, int lane) {
#if GPU_STYLE
    // An array that is indexed at run time would be spilled from registers.
    const uint8 eight = lane & 8 ? values.hi : values.lo;
    const uint4 four = lane & 4 ? eight.hi : eight.lo;
    const uint2 two = lane & 2 ? four.hi : four.lo;
    return lane & 1 ? two.y : two.x;
#else
    uint lanes[16];
    vstore16(values, 0, lanes);
    return lanes[lane];
#endif
}

// The lanes that hold one label.
typedef struct {
    int16 lanes;
    uint label, bits;
} Piece;

// Returns the lanes that share the label of the first lane in `left`, and removes them from `left`.
INLINE Piece take_piece(uint16 labels, uint* left) {
    const uint label = lane_of(labels, lowest_bit(*left));
    const int16 lanes = labels == label;
    const Piece piece = {lanes, label, bits_of(lanes)};
    *left &= ~piece.bits;
    return piece;
}

INLINE uint labelled_lanes(uint16 labels) {
    return bits_of(labels != 0);
}

INLINE bool touches_border(Piece piece, global const int4* region, int3 place) {
    const int2 inner = row_within(region, place.y, place.z).zw - place.x;
    return lowest_bit(piece.bits) < inner.x || 31 - (int)clz(piece.bits) >= inner.y;
}
