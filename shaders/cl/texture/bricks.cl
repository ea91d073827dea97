// Statistics of a volume that the renderer needs in addition to its voxels.

// The minimum and maximum over the rows of each brick and its border. NaN is ignored.
kernel void range_of_rows(global const VECTOR(INPUT)* input, Shape shape, int side, int bricks_high, long vectors,
                          global VECTOR(INPUT)* ends) {
    FOR_EACH (i, vectors) {
        const int3 brick = locate(i, shape.pitch / LANES, bricks_high);
        VECTOR(INPUT) low = INPUT_HIGHEST, high = INPUT_LOWEST;
        for (int z = max(brick.z * side - 1, 0); z < min((brick.z + 1) * side + 1, shape.z); ++z) {
            for (int y = max(brick.y * side - 1, 0); y < min((brick.y + 1) * side + 1, shape.y); ++y) {
                const VECTOR(INPUT) values = input[row_start(shape, y, z) / LANES + brick.x];
                low = values < low ? values : low;
                high = values > high ? values : high;
            }
        }
        ends[i] = low;
        ends[vectors + i] = high;
    }
}

kernel void range_of_bricks(global const INPUT* ends, Shape shape, int side, int bricks_wide, float zero, float scale,
                            long bricks, global float* ranges) {
    FOR_EACH (i, bricks) {
        const int3 brick = locate(i, bricks_wide, shape.y);
        global const INPUT* lows = ends + row_start(shape, brick.y, brick.z);
        global const INPUT* highs = ends + row_start(shape, brick.y, brick.z + shape.z / 2);
        INPUT low = INPUT_HIGHEST, high = INPUT_LOWEST;
        for (int x = max(brick.x * side - 1, 0); x < min((brick.x + 1) * side + 1, shape.x); ++x) {
            low = lows[x] < low ? lows[x] : low;
            high = highs[x] > high ? highs[x] : high;
        }
        ranges[i] = (low - zero) * scale;
        ranges[bricks + i] = (high - zero) * scale;
    }
}

INLINE int2 covered(int index, int from, int to, bool is_nearest) {
    const int first = (long)index * from / to;
    const int end = (long)(index + 1) * from / to;
    return is_nearest ? (first + end) / 2 + (int2)(0, 1) : (int2)(first, end);
}

kernel void shrink(global const INPUT* input, Shape shape, global INPUT* output, Shape wanted, int is_nearest,
                   long voxels) {
    FOR_EACH (i, voxels) {
        const int3 place = locate(i, wanted.pitch, wanted.y);
        if (place.x >= wanted.x) continue;
        const int2 xs = covered(place.x, shape.x, wanted.x, is_nearest);
        const int2 ys = covered(place.y, shape.y, wanted.y, is_nearest);
        const int2 zs = covered(place.z, shape.z, wanted.z, is_nearest);
        const INPUT first = input[row_start(shape, ys.x, zs.x) + xs.x];
        float sum = 0;
        for (int z = zs.x; z < zs.y; ++z) {
            for (int y = ys.x; y < ys.y; ++y) {
                for (int x = xs.x; x < xs.y; ++x) sum += input[row_start(shape, y, z) + x];
            }
        }
        const float mean = sum / ((xs.y - xs.x) * (ys.y - ys.x) * (zs.y - zs.x));
#if INPUT_IS_FLOAT
        output[i] = is_nearest ? first : mean;
#else
        output[i] = is_nearest ? first : JOIN(JOIN(convert_, INPUT), _sat_rte)(mean);
#endif
    }
}

// Samples voxels evenly across the volume, and stores each value with its gradient magnitude by central differences.
kernel void sample_gradients(global const INPUT* input, Shape shape, float4 spacing, long count,
                             global float2* samples) {
    FOR_EACH (i, count) {
        const uint n = i;
        const int x = mul_hi(n * 3518319155u, (uint)shape.x);
        const int y = mul_hi(n * 2882110345u, (uint)shape.y);
        const int z = i * shape.z / count;
        global const INPUT* here = input + row_start(shape, y, z) + x;
        const long slice = (long)shape.pitch * shape.y;
        const float along_x = ((float)here[x + 1 < shape.x ? 1 : 0] - here[x > 0 ? -1 : 0]) / spacing.x;
        const float along_y =
            ((float)here[y + 1 < shape.y ? shape.pitch : 0] - here[y > 0 ? -shape.pitch : 0]) / spacing.y;
        const float along_z = ((float)here[z + 1 < shape.z ? slice : 0] - here[z > 0 ? -slice : 0]) / spacing.z;
        samples[i] = (float2)(*here, 0.5f * sqrt(along_x * along_x + along_y * along_y + along_z * along_z));
    }
}
