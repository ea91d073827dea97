// Merges basins in rounds, as Boruvka's algorithm does. Each set of basins finds its highest saddle, and if it is
// shallow there, joins the set beyond it. That gives the same sets as taking the saddles one by one from the highest
// down. The root of a set keeps the height and the first voxel of all of it.

// A saddle's rank has three words: its height, and the complements of the lower and the higher offset of its two peaks.
#define RANK_WORDS 3

typedef struct {
    uint rank[RANK_WORDS];
    // The number of the set to join, plus 1.
    uint joins;
} Choice;

kernel void begin_sets(long count, global uint* roots) {
    FOR_EACH (i, count) {
        roots[i] = i;
    }
}

// Atomics take only one word, so each word of the rank has a launch of its own. A last one makes the choice.
kernel void choose_saddles(global const uint4* saddles, long slots, int word, float depth, global const Basin* basins,
                           global const uint* roots, global Choice* choices, global uint* has_merged) {
    FOR_EACH (i, slots) {
        const uint4 saddle = saddles[i];
        if (saddle.x == 0) continue;
        const uint2 ends = saddle.xy - FIRST_BASIN;
        const uint sets[2] = {roots[ends.x], roots[ends.y]};
        if (sets[0] == sets[1]) continue;
        const uint2 peaks = (uint2)(basins[ends.x].peak, basins[ends.y].peak);
        const uint rank[RANK_WORDS] = {saddle.z, ~min(peaks.x, peaks.y), ~max(peaks.x, peaks.y)};
        UNROLL for (int side = 0; side < 2; ++side) {
            global Choice* choice = choices + sets[side];
            bool is_best = true;
            UNROLL for (int n = 0; n < RANK_WORDS; ++n) {
                if (is_best && n == word) atomic_max(choice->rank + n, rank[n]);
                is_best = is_best && n < word && choice->rank[n] == rank[n];
            }
            if (!is_best || !is_shallow(basins[sets[side]].height, saddle.z, depth)) continue;
            choice->joins = sets[1 - side] + 1;
            poke(has_merged, 1);
        }
    }
}

// The choices lead to a set that made none, or to two that chose each other, of which the lower becomes the root.
kernel void join_sets(long count, global const Choice* choices, global uint* roots, global Basin* basins) {
    FOR_EACH (i, count) {
        uint root = roots[i];
        while (choices[root].joins != 0) {
            const uint next = choices[root].joins - 1;
            if (root < next && choices[next].joins == root + 1) break;
            root = next;
        }
        if (roots[i] == i && root != i) {
            atomic_max(&basins[root].height, basins[i].height);
            atomic_min(&basins[root].first, basins[i].first);
        }
        roots[i] = root;
    }
}

// The sets are numbered in the order of their first voxels, which are marked with one bit for each voxel and counted.
kernel void mark_firsts(long count, global const uint* roots, global const Basin* basins, global uint* bits,
                        global uint* counts) {
    FOR_EACH (i, count) {
        if (roots[i] != i) continue;
        atomic_or(bits + basins[i].first / 32, 1u << basins[i].first % 32);
        atomic_inc(counts + basins[i].first / 32);
    }
}

kernel void number_sets(long count, global const uint* roots, global const Basin* basins, global const uint* bits,
                        global const uint* counts_before, global uint* labels) {
    FOR_EACH (i, count) {
        const uint first = basins[roots[i]].first;
        labels[FIRST_BASIN + i] = counts_before[first / 32] + popcount(bits[first / 32] << (31 - first % 32));
    }
}
