// Groups take rows in turn, and the work-items of a group share a row.

typedef JOIN(INPUT, 2) Ends;

kernel void finite_range(global const VECTOR(INPUT)* input, Shape shape, global Ends* ends) {
    VECTOR(INPUT) low = INPUT_HIGHEST;
    VECTOR(INPUT) high = INPUT_LOWEST;
    const int per_row = shape.pitch / LANES;
    const long rows = (long)shape.y * shape.z;
    // Short rows are taken several at a time, so that no work-item idles.
    const int sharing = min(GROUP_SIZE, per_row);
    const int at_once = GROUP_SIZE / sharing;
    const int id = get_local_id(0);
    for (long row = get_group_id(0) * at_once + id / sharing; row < rows; row += get_num_groups(0) * at_once) {
        for (int column = id % sharing; column < per_row; column += sharing) {
            const VECTOR(INPUT) values = input[row * per_row + column];
            VECTOR(INPUT_TRUTH) counts = CONVERT(INPUT_TRUTH)(column * LANES + LANE_INDICES < shape.x);
#if INPUT_IS_FLOAT
            counts &= fabs(values) < INFINITY;
#endif
            low = counts & (values < low) ? values : low;
            high = counts & (values > high) ? values : high;
        }
    }

    INPUT lows[LANES], highs[LANES];
    STORE_UNALIGNED(low, lows);
    STORE_UNALIGNED(high, highs);
    Ends own = (Ends)(INPUT_HIGHEST, INPUT_LOWEST);
    for (int lane = 0; lane < LANES; ++lane) own = (Ends)(min(own.x, lows[lane]), max(own.y, highs[lane]));

    local Ends shared[GROUP_SIZE];
    for (int distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
        shared[id] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        const Ends other = shared[id ^ distance];
        own = (Ends)(min(own.x, other.x), max(own.y, other.y));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0) ends[get_group_id(0)] = own;
}

// Counts the bins from `first` on, as many as local memory holds.
kernel void count_bins(global const INPUT* input, Shape shape, global const int4* region,
                       global const VECTOR(uchar)* sample, int has_sample, int first_row, int row_step, float low,
                       float bins_per_unit, int bins, int first, global uint* counts) {
    local uint own_counts[LOCAL_BINS];
    const uint own_bins = min(bins - first, LOCAL_BINS);
    for (uint bin = get_local_id(0); bin < own_bins; bin += GROUP_SIZE) own_counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const long rows = (long)shape.y * shape.z;
    const int sharing = min(GROUP_SIZE, shape.pitch / LANES);
    const int at_once = GROUP_SIZE / sharing;
    const int id = get_local_id(0);
    for (long row = first_row + (get_group_id(0) * at_once + id / sharing) * row_step;
         row < rows && id < at_once * sharing; row += get_num_groups(0) * at_once * row_step) {
        const int4 within = row_within(region, (uint)row % shape.y, (uint)row / shape.y);
        for (int column = id % sharing; column * LANES < within.y; column += sharing) {
            const VECTOR(int) x = column * LANES + LANE_INDICES;
            const VECTOR(float) values =
                CONVERT(float)(((global const VECTOR(INPUT)*)(input + row * shape.pitch))[column]);
            const VECTOR(float) places =
                clamp((values - low) * bins_per_unit, (VECTOR(float))0, (VECTOR(float))(bins - 1));
            VECTOR(int) counts_here = (x >= within.x) & (x < within.y) & (fabs(values) < INFINITY);
            if (has_sample)
                counts_here &= (CONVERT(int)(sample[row * (shape.pitch / LANES) + column]) & IN_SAMPLE) == IN_SAMPLE;
            uint own[LANES];
            STORE_UNALIGNED(JOIN(as_uint, LANES)((CONVERT(int)(places) - first) | ~counts_here), own);
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                if (own[lane] >= own_bins) continue;
#if GROUP_SIZE == 1
                ++own_counts[own[lane]];
#else
                atomic_inc(&own_counts[own[lane]]);
#endif
            }
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < own_bins; bin += GROUP_SIZE) {
        if (own_counts[bin] != 0) atomic_add(&counts[first + bin], own_counts[bin]);
    }
}
