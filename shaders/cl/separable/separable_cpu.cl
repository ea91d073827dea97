// Separable filters on a CPU. Memory is read and written once, in long contiguous runs. Each work-item keeps the latest
// rows in a ring buffer that stays in its cache, and all arithmetic runs along rows in wide vectors.

// Lengths count vectors. Rows are allocated to a multiple of four, so the arithmetic may take four at a time.
typedef struct {
    int stretch, row_stride, batch_stride, per_worker;
} Workspace;

// The latest 2 * radius + 1 rows, and after them one spare row for the arithmetic.
typedef struct {
    global Lanes* rows;
    int stride, length, size;
    int newest;
} Ring;

INLINE global Lanes* ring_row(Ring ring, int slot) {
    return ring.rows + (long)slot * ring.stride;
}

// `ahead` is the offset of a row to prefetch. The hardware would not predict jumps from slice to slice.
INLINE void push_row(Ring* ring, global const VECTOR(INPUT)* restrict row, Fusion fusion, long ahead) {
    ring->newest = ring->newest + 1 == ring->size ? 0 : ring->newest + 1;
    global Lanes* restrict slot = ring_row(*ring, ring->newest);
    for (int i = 0; i < ring->length; ++i) {
        PREFETCH(row + ahead + i);
        slot[i] = read_fused(row + i, fusion);
    }
}

INLINE void store_row(global const Lanes* restrict row, int length, global VECTOR(OUTPUT)* restrict target,
                      long ahead) {
    for (int i = 0; i < length; ++i) {
        PREFETCH(target + ahead + i);
        target[i] = to_output(row[i]);
    }
}

// Rows waiting to be filtered along x, each with `radius` more values on either side. They are processed in batches,
// because an unaligned load stalls if its values were stored just before.
#define BATCH 8
typedef struct {
    global WORK* values;
    int stride, length, rows;  // the stride counts values, the length vectors
} Batch;

// The arithmetic supplies these. The first is called after every push, and must give a result once the ring is full.
// The second may overwrite the batch; the third is then called for each of its rows.
INLINE void filter_across_rows(Ring ring, bool full, constant float* taps, global Lanes* restrict result);
INLINE void prepare_batch(Batch batch, int radius);
INLINE void filter_along_row(global const WORK* restrict values, int length, constant float* taps, int radius,
                             global Lanes* restrict result);

// Here a "row" is a contiguous part of a slice, which is followed along z through the slab.
kernel void filter_z(global const VECTOR(INPUT)* input, global VECTOR(OUTPUT)* slab, Shape shape, int first, int count,
                     constant float* taps, Axis z, global Lanes* rows, Workspace workspace) {
    const long plane = (long)shape.pitch * shape.y / LANES;
    Ring ring = {.rows = rows + get_global_id(0) * workspace.per_worker,
                 .stride = workspace.stretch + 1,
                 .size = 2 * z.radius + 1};
    global Lanes* result = ring_row(ring, ring.size + 1);

    for (long start = get_global_id(0) * workspace.stretch; start < plane;
         start += get_global_size(0) * workspace.stretch) {
        ring.length = min((long)workspace.stretch, plane - start);
        ring.newest = -1;
        for (int slice = -2 * z.radius; slice < count; ++slice) {
            push_row(&ring, input + clamp(first + slice + z.radius, 0, shape.z - 1) * plane + start, (Fusion){0},
                     2 * plane);
            filter_across_rows(ring, slice >= 0, taps + z.first_tap, result);
            if (slice >= 0) store_row(result, ring.length, slab + slice * plane + start, 2 * plane);
        }
    }
}

INLINE void repeat_ends(global WORK* values, int count, int radius) {
    const Lanes first = values[0];
    const Lanes last = values[count - 1];
    for (int i = 0; i < radius; i += LANES) {
        STORE_UNALIGNED(first, values - LANES - i);
        STORE_UNALIGNED(last, values + count + i);
    }
}

// With `fuses_z`, it reads the volume itself and not a slab.
kernel void filter_yx(global const VECTOR(INPUT)* input, global VECTOR(OUTPUT)* output, Shape shape, int first,
                      int count, int fuses_z, constant float* taps, Axis z, Axis y, Axis x, global Lanes* rows,
                      Workspace workspace, global const void* kept, Ending ending) {
    Ring ring = {.rows = rows + get_global_id(0) * workspace.per_worker,
                 .stride = workspace.row_stride,
                 .length = shape.pitch / LANES,
                 .size = 2 * y.radius + 1};
    global Lanes* result = ring_row(ring, ring.size + 1);
    global Lanes* between = ring_row(ring, ring.size + 2) + (x.radius + LANES - 1) / LANES;
    Batch batch = {(global WORK*)between - x.radius, workspace.batch_stride * LANES, ring.length, 0};

    const int share = (count + get_global_size(0) - 1) / get_global_size(0);
    for (int slice = get_global_id(0) * share, end = min(slice + share, count); slice < end; ++slice) {
        const int source = fuses_z ? first + slice : slice;
        const Fusion fusion = fusion_at(source, fuses_z ? 2 * z.radius + 1 : 0, shape, taps + z.first_tap);
        global VECTOR(OUTPUT)* target = output + row_start(shape, 0, first + slice) / LANES;
        ring.newest = -1;
        for (int row = -2 * y.radius; row < shape.y; ++row) {
            push_row(&ring, input + row_start(shape, clamp(row + y.radius, 0, shape.y - 1), source) / LANES, fusion,
                     (fuses_z ? fusion.above : 0) + BATCH * ring.length);
            filter_across_rows(ring, row >= 0, taps + y.first_tap, between + batch.rows * workspace.batch_stride);
            if (row < 0 || (++batch.rows < BATCH && row + 1 < shape.y)) continue;

            for (int i = 0; i < batch.rows; ++i)
                repeat_ends(batch.values + i * batch.stride + x.radius, shape.x, x.radius);
            prepare_batch(batch, x.radius);
            for (int i = 0; i < batch.rows; ++i, target += ring.length) {
                filter_along_row(batch.values + i * batch.stride, ring.length, taps + x.first_tap, x.radius, result);
                for (int k = 0; k < ring.length; ++k)
                    result[k] = apply_ending(result[k], ending, kept, target - output + k);
                store_row(result, ring.length, target, BATCH * ring.length);
            }
            batch.rows = 0;
        }
    }
}
