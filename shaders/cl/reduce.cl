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

kernel void count_bins(global const INPUT* input, Shape shape, int row_step, float low, float bins_per_unit, int bins,
                       global uint* counts) {
    local uint own_counts[MOST_BINS];
    for (int bin = get_local_id(0); bin < bins; bin += GROUP_SIZE) own_counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const long rows = (long)shape.y * shape.z;
    for (long row = get_group_id(0) * row_step; row < rows; row += get_num_groups(0) * row_step) {
        for (int x = get_local_id(0); x < shape.x; x += GROUP_SIZE) {
            const float value = input[row * shape.pitch + x];
            if (!(fabs(value) < INFINITY)) continue;
            const float place = (value - low) * bins_per_unit;
            const int bin = place > 0 ? (place < bins ? (int)place : bins - 1) : 0;
#if GROUP_SIZE == 1
            ++own_counts[bin];
#else
            atomic_inc(&own_counts[bin]);
#endif
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = get_local_id(0); bin < bins; bin += GROUP_SIZE) {
        if (own_counts[bin] != 0) atomic_add(&counts[bin], own_counts[bin]);
    }
}
