// The mean of each cell's voxels that have data, or NaN. It does `rows` rows of cells from the slice `first` on, and
// `input` begins at the slice `origin` of the scan.
kernel void cell_means(global const INPUT* input, global const uchar* sample, int has_sample, Shape shape, int origin,
                       int4 factor, Shape cells, int first, long rows, global float* means) {
    FOR_EACH (i, rows) {
        const int3 place = locate(i, 1, cells.y) + (int3)(0, 0, first);
        const int3 low = place * factor.xyz - (int3)(0, 0, origin);
        const int3 high = min(low + factor.xyz, (int3)(shape.x, shape.y, shape.z));
        for (int cell = 0; cell < cells.x; ++cell) {
            const int left = cell * factor.x, right = min(left + factor.x, shape.x);
            float sum = 0;
            int found = 0;
            for (int z = low.z; z < high.z; ++z) {
                for (int y = low.y; y < high.y; ++y) {
                    for (long row = row_start(shape, y, z), at = row + left; at < row + right; ++at) {
                        const float value = input[at];
                        if ((has_sample && sample[at] == 0) || (INPUT_IS_FLOAT && !isfinite(value))) continue;
                        sum += value;
                        ++found;
                    }
                }
            }
            means[row_start(cells, place.y, place.z) + cell] = found > 0 ? sum / found : NAN;
        }
    }
}
