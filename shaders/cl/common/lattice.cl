// `indices` lists `counts.x` indices along x, and then those along y and z.
kernel void gather_lattice(global const INPUT* input, global const uchar* flags, int has_flags, Shape shape,
                           global const int4* region, global const int* indices, int4 counts, global float* values) {
    FOR_EACH (i, (long)counts.x * counts.y * counts.z) {
        const int3 place = locate(i, counts.x, counts.y);
        const int3 at = (int3)(indices[place.x], indices[counts.x + place.y], indices[counts.x + counts.y + place.z]);
        const long offset = row_start(shape, at.y, at.z) + at.x;
        const int4 within = row_within(region, at.y, at.z);
        const bool is_in_sample =
            at.x >= within.x && at.x < within.y && (!has_flags || (flags[offset] & IN_SAMPLE) == IN_SAMPLE);
        const float value = input[offset];
        values[i] = is_in_sample && fabs(value) < INFINITY ? value : NAN;
    }
}
