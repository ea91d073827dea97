// Joint histograms of two float volumes for many poses at once, and their entropies. Counts are in fixed point, so the
// order of adding does not matter and every run gives the same bits.

// What one sample adds to a histogram.
#define WHOLE 1024.0f

// Maps values to 0..1, linearly between KNOTS + 1 evenly spaced knots.
typedef struct {
    float low, knots_per_unit;
    float knots[KNOTS + 1];
} GreyScale;

// The columns of an affine map between the indices of the two volumes.
typedef struct {
    float4 x, y, z, origin;
} Pose;

INLINE float limited(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

INLINE float between(float a, float b, float share) {
    return a + (b - a) * share;
}

INLINE float grey_of(global const GreyScale* scale, float value) {
    const float place = limited((value - scale->low) * scale->knots_per_unit, 0, KNOTS - 0.001f);
    const int knot = (int)place;
    return between(scale->knots[knot], scale->knots[knot + 1], place - knot);
}

// Trilinear interpolation, in which the outermost voxels repeat. NaN spreads to its neighbours.
INLINE float value_at(global const float* volume, Shape shape, float4 index) {
    const float4 last = (float4)(shape.x - 1, shape.y - 1, shape.z - 1, 0);
    index = index > 0.0f ? index : (float4)0;
    index = index < last ? index : last;
    const int4 low = convert_int4(index);
    const float4 share = index - convert_float4(low);
    global const float* near = volume + row_start(shape, low.y, low.z) + low.x;
    global const float* far = near + (low.z < shape.z - 1 ? shape.pitch * shape.y : 0);
    const int right = low.x < shape.x - 1 ? 1 : 0;
    const int down = low.y < shape.y - 1 ? shape.pitch : 0;
    const float4 left_side = (float4)(near[0], near[down], far[0], far[down]);
    const float4 rows =
        left_side + ((float4)(near[right], near[down + right], far[right], far[down + right]) - left_side) * share.x;
    return between(between(rows.x, rows.y, share.y), between(rows.z, rows.w, share.y), share.z);
}

// From 0 up to 1.
INLINE float hashed(uint key) {
    key = (key ^ key >> 16) * 0x7feb352du;
    key = (key ^ key >> 15) * 0x846ca68bu;
    return ((key ^ key >> 16) >> 8) * 0x1p-24f;
}

// One point in each cell of a lattice, with its bin, or -1 where there is no data. Points off the voxel centres keep
// the measure from favouring poses in which the two grids coincide.
kernel void draw_samples(global const float* volume, Shape shape, global const GreyScale* scale, int bins, int4 cells,
                         float4 margin, global float4* samples, long count) {
    FOR_EACH (i, count) {
        const int3 cell = locate(i, cells.x, cells.y);
        const float4 place = (float4)((cell.x + hashed(3 * i + 1)) / cells.x, (cell.y + hashed(3 * i + 2)) / cells.y,
                                      (cell.z + hashed(3 * i + 3)) / cells.z, 0);
        const float4 index = margin + place * ((float4)(shape.x - 1, shape.y - 1, shape.z - 1, 0) - 2 * margin);
        const float value = value_at(volume, shape, index);
        const int bin = value == value ? min((int)(grey_of(scale, value) * bins), bins - 1) : -1;
        samples[i] = (float4)(index.xyz, bin);
    }
}

INLINE void add_to(local uint* count, uint weight) {
#if GROUP_SIZE == 1
    *count += weight;
#else
    atomic_add(count, weight);
#endif
}

// A group takes one pose and one chunk of the samples. A value is shared between two bins, and a sample fades out
// over the last half voxel, so that the histogram changes smoothly with the pose.
kernel void joint_histograms(global const float4* samples, int sample_count, int chunk_size, global const Pose* poses,
                             int pose_count, global const float* volume, Shape shape, global const GreyScale* scale,
                             int bins, float4 margin, global uint* histograms) {
    local uint counts[MOST_BINS * MOST_BINS];
    const int id = get_local_id(0);
    const int group = get_global_id(0) / GROUP_SIZE;
    for (int bin = id; bin < bins * bins; bin += GROUP_SIZE) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const Pose pose = poses[group % pose_count];
    const float4 last = (float4)(shape.x - 1, shape.y - 1, shape.z - 1, 0);
    const int first = group / pose_count * chunk_size;
    const int end = min(first + chunk_size, sample_count);
    for (int i = first + id; i < end; i += GROUP_SIZE) {
        const float4 sample = samples[i];
        const float4 index = pose.origin + pose.x * sample.x + pose.y * sample.y + pose.z * sample.z;
        const float4 depths = (index < last - index ? index : last - index) - margin;
        float depth = depths.x < depths.y ? depths.x : depths.y;
        depth = depth < depths.z ? depth : depths.z;
        if (sample.w < 0 || !(depth > -0.5f)) continue;
        const float value = value_at(volume, shape, index);
        if (value != value) continue;
        const float weight = WHOLE * limited(1 + 2 * depth, 0, 1);
        const float place = limited(grey_of(scale, value) * (bins - 1), 0, bins - 1.001f);
        const int bin = (int)place;
        const int upper = (int)(weight * (place - bin));
        local uint* pair = counts + (int)sample.w * bins + bin;
        add_to(pair, (int)weight - upper);
        add_to(pair + 1, upper);
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bin = id; bin < bins * bins; bin += GROUP_SIZE) histograms[(long)group * bins * bins + bin] = counts[bin];
}

INLINE float entropy_term(uint count, float total) {
    return count > 0 ? -(count / total) * log(count / total) : 0;
}

// A group joins the chunks of one pose. It gives the number of samples, the two marginal entropies and the joint one.
kernel void entropies(global const uint* histograms, int pose_count, int chunks, int bins, global float4* results) {
    local uint counts[MOST_BINS * MOST_BINS];
    local uint2 margins[MOST_BINS];
    local float4 terms[MOST_BINS];
    const int id = get_local_id(0);
    const int pose = get_global_id(0) / GROUP_SIZE;
    for (int bin = id; bin < bins * bins; bin += GROUP_SIZE) {
        uint count = 0;
        for (int chunk = 0; chunk < chunks; ++chunk)
            count += histograms[((long)chunk * pose_count + pose) * bins * bins + bin];
        counts[bin] = count;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = id; row < bins; row += GROUP_SIZE) {
        uint2 sums = 0;
        for (int other = 0; other < bins; ++other)
            sums += (uint2)(counts[row * bins + other], counts[other * bins + row]);
        margins[row] = sums;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = id; row < bins; row += GROUP_SIZE) {
        uint total = 0;
        for (int other = 0; other < bins; ++other) total += margins[other].x;
        float joint = 0;
        for (int other = 0; other < bins; ++other) joint += entropy_term(counts[row * bins + other], total);
        terms[row] = (float4)(margins[row].x / WHOLE, entropy_term(margins[row].x, total),
                              entropy_term(margins[row].y, total), joint);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        float4 sum = 0;
        for (int row = 0; row < bins; ++row) sum += terms[row];
        results[pose] = sum;
    }
}
