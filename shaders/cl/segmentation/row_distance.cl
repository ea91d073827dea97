// Distances to the nearest set bit of a row.

typedef VECTOR(float) Lanes;

// Distances are never negative or NaN, so they can be compared as integers. That saves a CPU its tests for NaN.
INLINE Lanes lower(Lanes a, Lanes b) {
    return JOIN(as_float, LANES)(min(JOIN(as_uint, LANES)(a), JOIN(as_uint, LANES)(b)));
}

// From the lanes at `x`.
INLINE Lanes distance_along_row(global const uint* row, int words, int x) {
    const int word = x / 32;
    const uint own = row[word] >> x % 32 & ((1u << LANES) - 1);
    const Lanes lanes = CONVERT(float)(x + LANE_INDICES);
    Lanes nearest = INFINITY;
    for (uint left = own; left != 0; left &= left - 1) {
        // Only the ends of a run can be nearest to another voxel.
        left &= ~(own << 1 & own >> 1);
        const Lanes way = fabs(lanes - (x + lowest_bit(left)));
        nearest = lower(way, nearest);
    }
    nearest = ((VECTOR(int))own >> LANE_INDICES & 1) != 0 ? (Lanes)0 : nearest;

    int before = word;
    uint bits = row[word] & ((1u << x % 32) - 1);
    while (bits == 0 && before > 0) bits = row[--before];
    const Lanes back = lanes - (bits != 0 ? before * 32 + 31 - (int)clz(bits) : -INFINITY);
    int after = word;
    bits = row[word] & (~0u << LANES << x % 32);
    while (bits == 0 && after + 1 < words) bits = row[++after];
    const Lanes ahead = (bits != 0 ? after * 32 + lowest_bit(bits) : INFINITY) - lanes;
    return lower(nearest, lower(back, ahead));
}
