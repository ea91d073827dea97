// Averages boxes of `factor` voxels. Voxels that are no data are left out, and a box of mostly such voxels gives NaN.
// A launch does the `count` voxels from `first` on.
kernel void shrink(global const INPUT* input, Shape shape, global const int4* region, global const uchar* sample,
                   int has_sample, int4 factor, global float* output, Shape wanted, long first, long count) {
    const int box = factor.x * factor.y * factor.z;
    FOR_EACH (i, count) {
        const int3 place = locate(first + i, wanted.x, wanted.y);
        const int3 low = place * factor.xyz;
        float sum = 0;
        int found = 0;
        for (int z = low.z; z < low.z + factor.z; ++z) {
            for (int y = low.y; y < low.y + factor.y; ++y) {
                const int4 within = row_within(region, y, z);
                const long row = row_start(shape, y, z);
                for (int x = max(low.x, within.x); x < min(low.x + factor.x, within.y); ++x) {
                    const float value = input[row + x];
                    const bool is_sample = !has_sample || (sample[row + x] & IN_SAMPLE) == IN_SAMPLE;
                    if (!is_sample || !(fabs(value) < INFINITY)) continue;
                    sum += value;
                    ++found;
                }
            }
        }
        output[row_start(wanted, place.y, place.z) + place.x] = 2 * found >= box ? sum / found : NAN;
    }
}
