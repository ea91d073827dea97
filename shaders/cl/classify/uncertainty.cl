// How nearly the second best class of a voxel wins, from 0 to 255.

kernel void doubt(global const VECTOR(float)* scores, long per_class, long skipped, int classes, float scale,
                  long vectors, long first, global VECTOR(uchar)* doubts) {
    FOR_EACH (i, vectors) {
        VECTOR(float) best = -INFINITY, second = -INFINITY;
        for (int own = 0; own < classes; ++own) {
            const VECTOR(float) score = scores[own * per_class + skipped + i];
            second = score > best ? best : score > second ? score : second;
            best = score > best ? score : best;
        }
        const VECTOR(float) lead = (best - second) * scale;
        const VECTOR(float) share = lead < 1.0f ? 1.0f - lead : (VECTOR(float))0;
        doubts[first + i] = CONVERT(uchar)(CONVERT(int)(255.0f * share * share));
    }
}

// Adds up `length` vectors that lie `step` apart. Lines begin in rows of `per_row`, which lie `row_step` apart.
kernel void sum_lines(global const VECTOR(uchar)* doubts, int per_row, long row_step, long step, int length, long lines,
                      global VECTOR(uint)* sums) {
    FOR_EACH (i, lines) {
        const int3 place = locate(i, per_row, INT_MAX);
        VECTOR(uint) sum = 0;
        for (int k = 0; k < length; ++k) sum += CONVERT(uint)(doubts[place.x + place.y * row_step + k * step]);
        sums[i] = sum;
    }
}
