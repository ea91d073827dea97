// Kernels that work on a part of a label volume. The part begins at `first`, whose x is a multiple of 16.

typedef VECTOR(INPUT) Labels;

INLINE long vector_in_whole(long i, Shape part, Shape whole, int4 first) {
    const int3 place = locate(i, part.pitch / 16, part.y);
    return (row_start(whole, first.y + place.y, first.z + place.z) + first.x) / 16 + place.x;
}

kernel void take_group(global const Labels* labels, global const uint16* groups, Shape whole, int4 first, uint group,
                       global Labels* members, Shape part, long vectors) {
    FOR_EACH (i, vectors) {
        const long at = vector_in_whole(i, part, whole, first);
        members[i] = CONVERT(INPUT_TRUTH)(groups[at] == group) ? labels[at] : (Labels)0;
    }
}

// The label with the most weight wins. In a tie a voxel keeps its own label, and else takes the lower.
kernel void count_votes(global const Labels* candidates, global const float16* weights, Shape part, int4 first,
                        global const Labels* labels, global Labels* winners, global float16* most, Shape whole,
                        long vectors) {
    FOR_EACH (i, vectors) {
        const long at = vector_in_whole(i, part, whole, first);
        const Labels own = labels[at];
        const Labels winner = winners[at];
        const Labels candidate = first.w != 0 ? (Labels)((INPUT)first.w) : candidates[i];
        const int16 wins_tie = convert_int16((winner != own) & ((candidate == own) | (candidate < winner)));
        const int16 wins = (weights[i] > most[at]) | ((weights[i] == most[at]) & (weights[i] > 0.0f) & wins_tie);
        most[at] = wins ? weights[i] : most[at];
        winners[at] = CONVERT(INPUT_TRUTH)(wins) ? candidate : winner;
    }
}

// A background voxel in the closings of several labels goes to the nearest label if that is one of them, and otherwise
// to the lowest.
kernel void add_closing(global const Labels* closed, Shape part, int4 first, global const Labels* labels,
                        global const Labels* nearest, global Labels* output, Shape whole, long vectors) {
    FOR_EACH (i, vectors) {
        const long at = vector_in_whole(i, part, whole, first);
        const Labels held = output[at];
        const Labels claim = closed[i];
        const VECTOR(INPUT_TRUTH) is_better =
            (held == (Labels)0) | (claim == nearest[at]) | ((held != nearest[at]) & (claim < held));
        output[at] = (labels[at] == (Labels)0) & (claim > (Labels)0) & is_better ? claim : held;
    }
}
