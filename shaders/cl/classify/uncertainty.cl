// Margin uncertainty: how close a voxel's second-best class is to the best, from 0 to 255.

kernel void margin_uncertainty(global const VECTOR(float)* scores, long per_class, long skipped, int classes,
                               float scale, long vectors, long first, global VECTOR(uchar)* uncertainties) {
    FOR_EACH (i, vectors) {
        VECTOR(float) best = -INFINITY, second = -INFINITY;
        for (int own = 0; own < classes; ++own) {
            const VECTOR(float) score = scores[own * per_class + skipped + i];
            second = score > best ? best : score > second ? score : second;
            best = score > best ? score : best;
        }
        const VECTOR(float) lead = (best - second) * scale;
        const VECTOR(float) share = lead < 1.0f ? 1.0f - lead : (VECTOR(float))0;
        uncertainties[first + i] = CONVERT(uchar)(CONVERT(int)(255.0f * share * share));
    }
}

// Sums `length` vectors that are `step` apart. The lines start in rows of `per_row` vectors, which are `row_step`
// apart.
kernel void sum_lines(global const VECTOR(uchar)* uncertainties, int per_row, long row_step, long step, int length,
                      long lines, global VECTOR(uint)* sums) {
    FOR_EACH (i, lines) {
        const int3 place = locate(i, per_row, INT_MAX);
        VECTOR(uint) sum = 0;
        for (int k = 0; k < length; ++k) sum += CONVERT(uint)(uncertainties[place.x + place.y * row_step + k * step]);
        sums[i] = sum;
    }
}
