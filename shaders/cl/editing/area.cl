// An area has a byte for each voxel of a box, which is 1 where it is selected. That box has the shape `part`, and
// begins at `first` in a volume of the shape `whole`.

kernel void add_members(global uchar* area, Shape part, global const INPUT* labels, Shape whole, int4 first,
                        global const uint* set) {
    FOR_EACH_SET_VOXEL (at, part, labels + offset_in(whole, first.xyz + at)) {
        if (is_member(set, labels[offset_in(whole, first.xyz + at)])) area[offset_in(part, at)] = 1;
    }
}

// Selects the values within a range. If it `narrows`, they must have been selected already.
kernel void select_values(global uchar* area, Shape part, global const INPUT* values, Shape whole, int4 first,
                          float low, float high, int narrows) {
    FOR_EACH_VOXEL (at, part) {
        const float value = values[offset_in(whole, first.xyz + at)];
        const long i = offset_in(part, at);
        area[i] = (value >= low) & (value <= high) & (!narrows | area[i]);
    }
}

// Minima are kept as the maxima of their complements.
kernel void find_bounds(global const uchar* area, Shape part, global uint* bounds) {
    FOR_EACH_SET_VOXEL (at, part, area + offset_in(part, at)) {
        global const uchar* own = area + offset_in(part, at);
        // Only the ends of runs can be extremes.
        if (*own == 0 || (at.x > 0 && at.x < part.x - 1 && own[-1] != 0 && own[1] != 0)) continue;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const uint index = along(at, axis);
            if (peek(bounds + axis) < ~index) atomic_max(bounds + axis, ~index);
            if (peek(bounds + 3 + axis) < index) atomic_max(bounds + 3 + axis, index);
        }
    }
}

// Sets the selected voxels to a label, where they are background or a member of the set.
kernel void write_label(global const uchar* area, Shape part, global INPUT* labels, Shape whole, int4 first,
                        global const uint* set, uint label) {
    FOR_EACH_SET_VOXEL (at, part, area + offset_in(part, at)) {
        if (area[offset_in(part, at)] == 0) continue;
        global INPUT* own = labels + offset_in(whole, first.xyz + at);
        if (*own == 0 || is_member(set, *own)) *own = label;
    }
}

// Copies the selected voxels from another block, in which the box begins at `start`.
kernel void copy_selected(global const uchar* area, Shape part, global INPUT* target, Shape whole, int4 first,
                          global const INPUT* source, Shape held, int4 start) {
    FOR_EACH_SET_VOXEL (at, part, area + offset_in(part, at)) {
        if (area[offset_in(part, at)] != 0)
            target[offset_in(whole, first.xyz + at)] = source[offset_in(held, start.xyz + at)];
    }
}

kernel void paste(global const INPUT* source, Shape part, global INPUT* target, Shape whole, int4 first) {
    FOR_EACH_VOXEL (at, part) {
        target[offset_in(whole, first.xyz + at)] = source[offset_in(part, at)];
    }
}

// The columns of `matrix` follow each other.
INLINE float4 transformed(float16 matrix, int3 index) {
    const float3 at = convert_float3(index);
    return matrix.s0123 * at.x + matrix.s4567 * at.y + matrix.s89ab * at.z + matrix.scdef;
}

// Keeps the voxels that a polygon winds around on the screen. The screen is cut into bands from `top` down, and the
// edges that cross each band are listed from its entry in `starts`, so that a voxel tests only a few.
kernel void keep_polygon(global uchar* area, Shape part, int4 origin, float16 projection, float half_depth, float top,
                         float bands_per_unit, int bands, global const int* starts, global const float4* edges) {
    FOR_EACH_SET_VOXEL (at, part, area + offset_in(part, at)) {
        if (area[offset_in(part, at)] == 0) continue;
        const float4 seen = transformed(projection, origin.xyz + at);
        int winding = 0;
        if (seen.w > 0 && seen.z > -half_depth && seen.z <= half_depth) {
            const float2 point = seen.xy / seen.w;
            const int band = clamp((point.y - top) * bands_per_unit, 0.0f, bands - 1.0f);
            for (int i = starts[band]; i < starts[band + 1]; ++i) {
                const float4 edge = edges[i];
                if ((edge.y <= point.y) == (edge.w <= point.y)) continue;
                const float side = (edge.z - edge.x) * (point.y - edge.y) - (point.x - edge.x) * (edge.w - edge.y);
                winding += edge.y <= point.y ? side > 0 : -(side < 0);
            }
        }
        area[offset_in(part, at)] = winding != 0;
    }
}

// Resamples by the nearest voxel, with 0 beyond the source.
kernel void take_nearest(global INPUT* target, Shape shape, global const OTHER* source, Shape held, float16 to_source) {
    FOR_EACH_VOXEL (at, shape) {
        const float3 near = floor(transformed(to_source, at).xyz + 0.5f);
        const bool is_held =
            near.x >= 0 && near.y >= 0 && near.z >= 0 && near.x < held.x && near.y < held.y && near.z < held.z;
        target[offset_in(shape, at)] = is_held ? source[offset_in(held, convert_int3(near))] : 0;
    }
}

// Where segments overlap, the smallest shows. `sizes` has an entry for each of the `listed` labels.
kernel void keep_smallest(global INPUT* merged, Shape shape, global const INPUT* layer, global const uint* listed,
                          global const long* sizes, int count) {
    FOR_EACH_SET_VOXEL (at, shape, layer + offset_in(shape, at)) {
        const long i = offset_in(shape, at);
        if (layer[i] == 0) continue;
        if (merged[i] == 0 ||
            sizes[place_in_list(listed, count, layer[i])] <= sizes[place_in_list(listed, count, merged[i])])
            merged[i] = layer[i];
    }
}

// Lowers a distance map where the values are dark, from nothing at `bright` to nearly all at `bright - span`.
kernel void lower_dark(global float* heights, Shape part, global const INPUT* values, Shape whole, int4 first,
                       float bright, float span) {
    FOR_EACH_VOXEL (at, part) {
        const float share = 1 + (values[offset_in(whole, first.xyz + at)] - bright) / span;
        heights[offset_in(part, at)] *= fmin(fmax(share, 0.02f), 1.0f);
    }
}
