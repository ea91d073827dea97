// Prepares the stages of flood.cl. Each kernel makes one volume from two.

// Unsigned heights in the order of the values. Flag 1 turns them over, and with flag 2 the mask holds.
kernel void rank_heights(global const VECTOR(INPUT)* values, global const VECTOR(MASK)* mask, Shape shape, long vectors,
                         int flags, global Lanes* heights) {
    FOR_EACH (i, vectors) {
        const VECTOR(INPUT) own = values[i];
#if INPUT_IS_FLOAT
        const int16 bits = own == 0 ? (int16)0 : as_int16(own);
        const Lanes rank = as_uint16(bits ^ (bits >> 31 | INT_MIN));
#else
        const Lanes rank = convert_uint16(own) - (uint)INPUT_LOWEST;
#endif
        int16 is_open = convert_int16(own == own);
        if (flags & 2) is_open &= convert_int16(IS_SET(mask[i]));
        const Lanes height = flags & 1 ? ~rank - (INPUT_BYTES < 4) : rank;
        heights[i] = is_open ? min(height, (Lanes)(DRY - 1)) : (Lanes)DRY;
    }
}

kernel void confine_flood(global const Lanes* heights, global const uchar16* in_sample, Shape shape, long vectors,
                          int flags, global Lanes* confined) {
    FOR_EACH (i, vectors) {
        confined[i] = convert_int16(in_sample[i]) != 0 ? heights[i] : (Lanes)DRY;
    }
}

kernel void confine_seeds(global const Lanes* seeds, global const Lanes* heights, Shape shape, long vectors, int flags,
                          global Lanes* confined) {
    FOR_EACH (i, vectors) {
        confined[i] = heights[i] != DRY ? seeds[i] : (Lanes)0;
    }
}

// A seed starts at 0, or with a flag at its height.
kernel void start_at_seeds(global const Lanes* seeds, global const Lanes* heights, Shape shape, long vectors, int flags,
                           global Lanes* state) {
    FOR_EACH (i, vectors) {
        state[i] = seeds[i] == 0 ? (Lanes)DRY : flags ? heights[i] : (Lanes)0;
    }
}

// The number of the neighbour that is flooded first, or 6 for none.
kernel void point_downstream(global const uint* levels, global const uint* steps, Shape shape, long vectors, int flags,
                             global uchar16* ways) {
    FOR_EACH (i, vectors) {
        const int3 at = locate(i, shape.pitch / 16, shape.y) * (int3)(16, 1, 1);
        Lanes level = words_at(levels, shape, at, DRY);
        Lanes step = words_at(steps, shape, at, DRY);
        const int16 is_flooded = level != DRY;
        Lanes levels_around[6], steps_around[6];
        shift_own(level, words_at_around(levels, shape, at, DRY, levels_around), levels_around);
        shift_own(step, words_at_around(steps, shape, at, DRY, steps_around), steps_around);
        int16 way = 6;
        UNROLL for (int n = 0; n < 6; ++n) {
            const int16 is_earlier =
                (levels_around[n] < level) | ((levels_around[n] == level) & (steps_around[n] < step));
            level = is_earlier ? levels_around[n] : level;
            step = is_earlier ? steps_around[n] : step;
            way = is_earlier & is_flooded ? (int16)n : way;
        }
        ways[i] = convert_uchar16(way);
    }
}
