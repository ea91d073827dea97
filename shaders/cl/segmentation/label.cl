// Run-based connected-component labelling. The mask is packed into words of 32 voxels, each run of foreground along x
// becomes one node, and runs that touch are joined by union-find. Runs are numbered in storage order and a root is
// always the lowest run of its component, so the labels do not depend on the order of the work.
//
// With BY_VALUE, every voxel takes part, and a component holds one value. The words then mark where runs begin.

typedef struct {
    global const uint* bits;
    global const uint* runs_before;  // for each word, how many runs begin before it
    int words_per_row;
} Mask;

typedef struct {
    uint set;
    uint after_set;  // the voxels whose left neighbour is set
    uint starts;
    uint runs_before;
} Word;

INLINE Word word_at(Mask mask, long index, int column) {
    if (BY_VALUE) return (Word){~0u, ~0u, mask.bits[index], mask.runs_before[index]};
    const uint set = mask.bits[index];
    const uint after_set = set << 1 | (column > 0 ? mask.bits[index - 1] >> 31 : 0);
    return (Word){set, after_set, set & ~after_set, mask.runs_before[index]};
}

// The last run that begins at or before the voxel whose bit is `voxel`.
INLINE uint run_at(Word word, uint voxel) {
    return word.runs_before + popcount(word.starts & (voxel | (voxel - 1))) - 1;
}

kernel void pack(global const INPUT* input, Shape shape, int words_per_row, long words, global uint* bits,
                 global uint* run_counts) {
    FOR_EACH (i, words) {
        const uint row = (uint)i / words_per_row;
        const int x = ((uint)i - row * words_per_row) * 32;
        global const INPUT* voxels = input + (long)row * shape.pitch;
#if BY_VALUE
        PACK_WORD(starts, INPUT, voxels, x, shape.x,
                  values != (JOIN(INPUT, 16))(x + part > 0 ? voxels[x + part - 1] : values.s0, values.s012,
                                              values.s3456, values.s789abcde))
        if (x == 0) starts |= 1;
        bits[i] = starts;
#else
        PACK_WORD(set, INPUT, voxels, x, shape.x, IS_SET(values))
        const uint continues = x > 0 && (voxels[x - 1] < 0 || voxels[x - 1] > 0);
        const uint starts = set & ~(set << 1 | continues);
        bits[i] = set;
#endif
        run_counts[i] = popcount(starts);
    }
}

// Find with path halving. Other work-items change parents concurrently, and a cache may return a stale one. That is
// harmless, since every value that a parent ever had is a run of the same component.
INLINE uint find_root(global uint* parents, uint run) {
    for (uint parent = peek(parents + run); parent != run;) {
        const uint grandparent = peek(parents + parent);
        if (grandparent == parent) return parent;
        poke(parents + run, grandparent);
        run = grandparent;
        parent = peek(parents + run);
    }
    return run;
}

INLINE void unite(global uint* parents, uint a, uint b) {
    while (true) {
        a = find_root(parents, a);
        b = find_root(parents, b);
        if (a == b) return;
        const uint higher = max(a, b);
        a = min(a, b);
        b = atomic_cmpxchg(&parents[higher], higher, a);
        if (b == higher) return;
    }
}

// Most runs that touch have the same parent already.
INLINE void join(global uint* parents, uint a, uint b) {
    a = peek(parents + a);
    b = peek(parents + b);
    if (a != b) unite(parents, a, b);
}

// The four earlier rows that a row may touch: their offsets along y and z, and the number of steps to each.
constant int3 earlier_rows[4] = {(int3)(0, -1, 1), (int3)(-1, 0, 1), (int3)(-1, -1, 2), (int3)(1, -1, 2)};

// The same word of an earlier row. Where the connectivity or the volume has no such row, it is empty.
typedef struct {
    Word word;
    int y, z;
    bool exists, is_diagonal;
    uint near;  // the voxels of the later row that touch one of this row's at x or x - 1
} Neighbour;

// `most_steps` is 1, 2 or 3 for a connectivity of 6, 18 or 26.
INLINE Neighbour neighbour_of(Mask mask, long index, int3 place, int n, int height, int most_steps) {
    const int3 step = earlier_rows[n];
    Neighbour found = {.y = place.y + step.x, .z = place.z + step.y, .is_diagonal = step.z < most_steps};
    found.exists = found.y >= 0 && found.y < height && found.z >= 0 && step.z <= most_steps;
    if (found.exists)
        found.word = word_at(mask, index + (long)(step.x + step.y * height) * mask.words_per_row, place.x);
    found.near = found.is_diagonal ? found.word.set | found.word.after_set : found.word.set;
    return found;
}

// Gives each run its first parent: a run that its first voxel touches, or else itself. That needs no atomics.
kernel void link_runs(global const INPUT* input, global const uint* bits, global const uint* runs_before,
                      int words_per_row, long words, Shape shape, int most_steps, global uint* parents) {
    const Mask mask = {bits, runs_before, words_per_row};
    FOR_EACH (i, words) {
        const int3 place = locate(i, words_per_row, shape.y);
        const Word own = word_at(mask, i, place.x);
        if (own.starts == 0) continue;
        Neighbour others[4];
        UNROLL for (int n = 0; n < 4; ++n) others[n] = neighbour_of(mask, i, place, n, shape.y, most_steps);
        for (uint left = own.starts, run = own.runs_before; left != 0; left &= left - 1, ++run) {
            const uint voxel = left & -left;
            uint parent = run;
            UNROLL for (int n = 3; n >= 0; --n) {
                const int x = place.x * 32 + lowest_bit(voxel);
                const bool touches = BY_VALUE
                                         ? others[n].exists && input[row_start(shape, others[n].y, others[n].z) + x] ==
                                                                   input[row_start(shape, place.y, place.z) + x]
                                         : (others[n].near & voxel) != 0;
                parent = touches ? run_at(others[n].word, voxel) : parent;
            }
            parents[run] = parent;
        }
    }
}

// Earlier runs are mostly flattened already, so a few hops reach the root. If they do not, any ancestor will do.
kernel void flatten_trees(global uint* parents, long runs) {
    FOR_EACH (i, runs) {
        uint ancestor = peek(parents + i);
        UNROLL for (int hop = 0; hop < (GPU_STYLE ? 4 : 1); ++hop) ancestor = peek(parents + ancestor);
        poke(parents + i, ancestor);
    }
}

// Each pair of touching runs is visited once, where the later run begins.
kernel void join_runs(global const INPUT* input, global const uint* bits, global const uint* runs_before,
                      int words_per_row, long words, Shape shape, int most_steps, global uint* parents) {
    const Mask mask = {bits, runs_before, words_per_row};
    FOR_EACH (i, words) {
        const int3 place = locate(i, words_per_row, shape.y);
        const Word own = word_at(mask, i, place.x);
        if ((own.set | own.after_set) == 0) continue;
        // A contact joins voxels at x or x - 1. With 26 neighbours, a voxel of the first row at either place touches
        // both, and is joined to both by other contacts. That spares dense masks most of their unions.
        uint bridged = 0;
        uint unlinked = own.starts;
        UNROLL for (int n = 0; n < 4; ++n) {
            const Neighbour neighbour = neighbour_of(mask, i, place, n, shape.y, most_steps);
            if (!neighbour.exists) continue;
            const Word other = neighbour.word;
            uint contacts = (own.starts & neighbour.near) |
                            (other.starts & (neighbour.is_diagonal ? own.set | own.after_set : own.set));
#if BY_VALUE
            global const INPUT* own_values = input + row_start(shape, place.y, place.z) + place.x * 32;
            global const INPUT* other_values = input + row_start(shape, neighbour.y, neighbour.z) + place.x * 32;
            // Only where both runs begin can two meet by their corners alone.
            for (uint left = neighbour.is_diagonal ? own.starts & other.starts & ~(place.x == 0) : 0; left != 0;
                 left &= left - 1) {
                const int x = lowest_bit(left);
                const uint own_run = run_at(own, 1u << x);
                const uint other_run = run_at(other, 1u << x);
                if (own_values[x] == other_values[x - 1]) join(parents, own_run, other_run - 1);
                if (own_values[x - 1] == other_values[x]) join(parents, own_run - 1, other_run);
            }
            PACK_WORD(near, INPUT, own_values, 0, shape.x - place.x * 32,
                      values == *(global const JOIN(INPUT, 16)*)(other_values + part))
            contacts &= near;
#else
            const uint near = neighbour.near;
#endif
            contacts &= ~bridged & ~(unlinked & near);
            unlinked &= ~near;
            if (n == 0 && most_steps == 3) bridged = near;
            for (; contacts != 0; contacts &= contacts - 1) {
                const uint voxel = contacts & -contacts;
                join(parents, run_at(own, voxel), run_at(other, voxel));
            }
        }
    }
}

// Records the roots among each 32 runs, as a bit mask and a count.
kernel void mark_roots(global const uint* parents, long runs, global uint* root_bits, global uint* root_counts) {
    FOR_EACH (i, (runs + 31) / 32) {
        const int count = min(runs - i * 32, 32L);
        PACK_WORD(roots, uint, parents + i * 32, 0, count, values == (uint)(i * 32 + part) + as_uint16(SIXTEEN_INDICES))
        root_bits[i] = roots;
        root_counts[i] = popcount(roots);
    }
}

kernel void number_runs(global uint* parents, long runs, global const uint* root_bits, global const uint* roots_before,
                        global uint* run_labels) {
    FOR_EACH (i, runs) {
        const uint root = find_root(parents, i);
        run_labels[i] = roots_before[root / 32] + popcount(root_bits[root / 32] << (31 - root % 32));
    }
}

// Flags the components that contain a seed, which has the value 2.
kernel void mark_seeded(global const INPUT* input, Shape shape, global const uint* bits, global const uint* runs_before,
                        int words_per_row, long words, global const uint* run_labels, global uint* flags) {
    const Mask mask = {bits, runs_before, words_per_row};
    FOR_EACH (i, words) {
        const uint row = (uint)i / words_per_row;
        const int x = ((uint)i - row * words_per_row) * 32;
        const Word word = word_at(mask, i, x / 32);
        if (word.set == 0) continue;
        PACK_WORD(seeds, INPUT, input + (long)row * shape.pitch, x, shape.x, values == (INPUT)2)
        for (seeds &= ~(seeds << 1); seeds != 0; seeds &= seeds - 1) {
            global uint* flag = flags + run_labels[run_at(word, seeds & -seeds)];
            if (peek(flag) == 0) poke(flag, 1);
        }
    }
}

kernel void replace_numbers(global uint* run_labels, long runs, global const uint* table, uint turned) {
    FOR_EACH (i, runs) {
        run_labels[i] = table[run_labels[i]] ^ turned;
    }
}

kernel void write_labels(global const uint* bits, global const uint* runs_before, int words_per_row,
                         global const uint* run_labels, uint background, long first_row, Shape shape, long vectors,
                         global VECTOR(OUTPUT)* output) {
    const Mask mask = {bits, runs_before, words_per_row};
    const uint per_row = shape.pitch / LANES;
    FOR_EACH (i, vectors) {
        const uint row = (uint)i / per_row;
        const uint x = ((uint)i - row * per_row) * LANES;
        const Word word = word_at(mask, (first_row + row) * words_per_row + x / 32, x / 32);
        const VECTOR(uint) lane_bits = (VECTOR(uint))1 << (CONVERT(uint)(LANE_INDICES) + x % 32);
        VECTOR(uint) labels = background;
        // One iteration for each run that intersects these lanes.
        for (uint left = word.set & (((1u << LANES) - 1) << x % 32); left != 0;) {
            const uint first = left & -left;
            const uint next_starts = word.starts & left & ~first;
            const uint later = left & -(next_starts & -next_starts);
            labels = (lane_bits & (left ^ later)) != 0 ? (VECTOR(uint))run_labels[run_at(word, first)] : labels;
            left = later;
        }
        output[i] = CONVERT(OUTPUT)(labels);
    }
}
