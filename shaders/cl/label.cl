// Connected components. The mask is packed into words of 32 voxels, each run of foreground along x becomes one node,
// and runs that touch are joined by union-find. Runs are numbered in storage order and a root is always the lowest
// run of its component, so the labels do not depend on the order of the work.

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
    const uint set = mask.bits[index];
    const uint after_set = set << 1 | (column > 0 ? mask.bits[index - 1] >> 31 : 0);
    return (Word){set, after_set, set & ~after_set, mask.runs_before[index]};
}

// The last run that begins at or before the voxel whose bit is `voxel`.
INLINE uint run_at(Word word, uint voxel) {
    return word.runs_before + popcount(word.starts & (voxel | (voxel - 1))) - 1;
}

INLINE uint foreground_bits(JOIN(INPUT, 16) values) {
    const int16 weights = (int16)(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768);
    const int16 bits = convert_int16(IS_SET(values)) & weights;
    const int8 eight = bits.lo | bits.hi;
    const int4 four = eight.lo | eight.hi;
    return four.x | four.y | four.z | four.w;
}

kernel void pack(global const INPUT* input, Shape shape, int words_per_row, long words, global uint* bits,
                 global uint* run_counts) {
    FOR_EACH (i, words) {
        const uint row = (uint)i / words_per_row;
        const int x = ((uint)i - row * words_per_row) * 32;
        global const INPUT* voxels = input + (long)row * shape.pitch + x;
        global const JOIN(INPUT, 16)* halves = (global const JOIN(INPUT, 16)*)voxels;
        uint set = foreground_bits(halves[0]);
        if (x + 16 < shape.x) set |= foreground_bits(halves[1]) << 16;
        if (x + 32 > shape.x) set &= (1u << (shape.x - x)) - 1;
        const uint continues = x > 0 && (voxels[-1] < 0 || voxels[-1] > 0);
        bits[i] = set;
        run_counts[i] = popcount(set & ~(set << 1 | continues));
    }
}

kernel void separate_runs(global uint* parents, long runs) {
    FOR_EACH (i, runs) {
        parents[i] = i;
    }
}

// Others change parents meanwhile, and a cache may show an old one. That is harmless, since every value that a parent
// ever had is a run of the same component. The simulator cannot know that, so for it these accesses are atomic.
INLINE uint parent_of(global uint* parents, uint run) {
    return SIMULATED ? atomic_or(&parents[run], 0) : parents[run];
}

INLINE void set_parent(global uint* parents, uint run, uint parent) {
    if (SIMULATED) {
        atomic_xchg(&parents[run], parent);
    } else {
        parents[run] = parent;
    }
}

// Halves the path as it goes.
INLINE uint find_root(global uint* parents, uint run) {
    for (uint parent = parent_of(parents, run); parent != run;) {
        const uint grandparent = parent_of(parents, parent);
        if (grandparent == parent) return parent;
        set_parent(parents, run, grandparent);
        run = grandparent;
        parent = parent_of(parents, run);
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

// Two runs that touch are seen once: where the later of them begins.
INLINE void join_words(global uint* parents, Word own, Word other, bool diagonally) {
    const uint near_own = diagonally ? own.set | own.after_set : own.set;
    const uint near_other = diagonally ? other.set | other.after_set : other.set;
    for (uint contacts = (own.starts & near_other) | (other.starts & near_own); contacts != 0;
         contacts &= contacts - 1) {
        const uint voxel = contacts & -contacts;
        unite(parents, run_at(own, voxel), run_at(other, voxel));
    }
}

kernel void join_runs(global const uint* bits, global const uint* runs_before, int words_per_row, long words,
                      Shape shape, int connectivity, global uint* parents) {
    const Mask mask = {bits, runs_before, words_per_row};
    const long slice = (long)words_per_row * shape.y;
    FOR_EACH (i, words) {
        const int3 place = locate(i, words_per_row, shape.y);
        const Word own = word_at(mask, i, place.x);
        if ((own.set | own.after_set) == 0) continue;
        if (place.y > 0) join_words(parents, own, word_at(mask, i - words_per_row, place.x), connectivity > 6);
        if (place.z == 0) continue;
        join_words(parents, own, word_at(mask, i - slice, place.x), connectivity > 6);
        if (connectivity == 6) continue;
        if (place.y > 0) {
            join_words(parents, own, word_at(mask, i - slice - words_per_row, place.x), connectivity == 26);
        }
        if (place.y + 1 < shape.y) {
            join_words(parents, own, word_at(mask, i - slice + words_per_row, place.x), connectivity == 26);
        }
    }
}

// Notes the roots among each 32 runs, as bits and as a count.
kernel void mark_roots(global const uint* parents, long runs, global uint* root_bits, global uint* root_counts) {
    FOR_EACH (i, (runs + 31) / 32) {
        uint roots = 0;
        for (uint bit = 0; bit < 32 && i * 32 + bit < runs; ++bit) {
            roots |= (uint)(parents[i * 32 + bit] == i * 32 + bit) << bit;
        }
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

kernel void write_labels(global const uint* bits, global const uint* runs_before, int words_per_row,
                         global const uint* run_labels, Shape shape, long vectors, global VECTOR(uint)* output) {
    const Mask mask = {bits, runs_before, words_per_row};
    const uint per_row = shape.pitch / LANES;
    FOR_EACH (i, vectors) {
        const uint row = (uint)i / per_row;
        const uint x = ((uint)i - row * per_row) * LANES;
        const Word word = word_at(mask, (long)row * words_per_row + x / 32, x / 32);
        const VECTOR(uint) lane_bits = (VECTOR(uint))1 << (CONVERT(uint)(LANE_INDICES) + x % 32);
        VECTOR(uint) labels = 0;
        // One turn for each run that these lanes meet.
        for (uint left = word.set & (((1u << LANES) - 1) << x % 32); left != 0;) {
            const uint first = left & -left;
            const uint later = left & (left + first);
            labels = (lane_bits & (left ^ later)) != 0 ? (VECTOR(uint))run_labels[run_at(word, first)] : labels;
            left = later;
        }
        output[i] = labels;
    }
}
