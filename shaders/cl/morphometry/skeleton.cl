// Topology-preserving thinning of a 26-connected phase, on one bit for each voxel. It peels the six faces in turn. A
// simple voxel, whose removal changes no topology, becomes a candidate. Candidates are tested again and deleted in
// eight subfields, within each of which no two voxels are neighbours, so the result does not depend on the order of the
// work. An isthmus, which links two parts of its neighbourhood, is anchored for good. That gives far fewer spurs than
// keeping every end, which only the last rounds do. Voxels are due in the order of their Euclidean distance, which
// centres the curves at any spacing.

typedef struct {
    int words, y, z, slice;
} Layout;

// A neighbourhood is 27 bits in storage order.
#define ALL 0x7FFFFFFu
#define CENTRE (1u << 13)
#define FIRST_ALONG_X 0x1249249u
#define FIRST_ALONG_Y 0x01C0E07u
#define FACES 0x0415410u
#define FACES_AND_EDGES 0x2EBDEBAu

#define FOR_EACH_WORD(i, at, layout)                                                                        \
    FOR_EACH (i, (long)layout.slice * layout.z)                                                             \
        for (int3 at = (int3)((uint)i % layout.slice % layout.words, (uint)i % layout.slice / layout.words, \
                              (uint)i / layout.slice);                                                      \
             at.y < layout.y; at.y = INT_MAX)

INLINE long word_index(Layout layout, int3 at) {
    return (long)at.z * layout.slice + at.y * layout.words + at.x;
}

// Other work-items may change bits of the word that are no neighbours of this one's voxels.
INLINE uint word_at(global uint* bits, Layout layout, int3 at) {
    const bool is_within =
        at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < layout.words && at.y < layout.y && at.z < layout.z;
    return is_within ? peek(bits + word_index(layout, at)) : 0;
}

// The nine rows around a word, each with one more bit at either end.
INLINE void load_rows(global uint* bits, Layout layout, int3 at, ulong rows[9]) {
    UNROLL for (int n = 0; n < 9; ++n) {
        const int3 row = at + (int3)(0, n % 3 - 1, n / 3 - 1);
        rows[n] = word_at(bits, layout, row - (int3)(1, 0, 0)) >> 31 | (ulong)word_at(bits, layout, row) << 1 |
                  (ulong)word_at(bits, layout, row + (int3)(1, 0, 0)) << 33;
    }
}

INLINE uint neighbours_of(const ulong rows[9], int bit) {
    uint around = 0;
    UNROLL for (int n = 0; n < 9; ++n) around |= ((uint)(rows[n] >> bit) & 7) << 3 * n;
    return around & ~CENTRE;
}

INLINE uint neighbours_at(global uint* bits, Layout layout, int3 voxel) {
    ulong rows[9];
    load_rows(bits, layout, (int3)(voxel.x / 32, voxel.yz), rows);
    return neighbours_of(rows, voxel.x % 32);
}

INLINE uint beside(uint set, int axis) {
    if (axis == 0) return (set << 1 & ~FIRST_ALONG_X) | (set & ~FIRST_ALONG_X) >> 1;
    if (axis == 1) return (set << 3 & ~FIRST_ALONG_Y) | (set & ~FIRST_ALONG_Y) >> 3;
    return set << 9 | set >> 9;
}

// Whether the neighbours are one 26-connected piece, or none.
INLINE bool are_connected(uint around) {
    uint reached = around & -around;
    for (uint before = 0; reached != before;) {
        before = reached;
        UNROLL for (int axis = 0; axis < 3; ++axis) reached |= beside(reached, axis) & ALL;
        reached &= around;
    }
    return reached == around;
}

// Whether the background at its faces is one 6-connected piece among the 18 nearest neighbours.
INLINE bool has_one_background(uint around) {
    const uint open = ~around & FACES_AND_EDGES;
    uint reached = open & FACES & -(open & FACES);
    for (uint before = 0; reached != before;) {
        before = reached;
        reached = (reached | beside(reached, 0) | beside(reached, 1) | beside(reached, 2)) & open;
    }
    return reached != 0 && (reached & FACES) == (open & FACES);
}

kernel void pack(global const uchar* depths, Shape shape, Layout layout, global uint* bits) {
    FOR_EACH_WORD(i, at, layout) {
        const int x = 32 * at.x;
        PACK_WORD(set, uchar, depths + row_start(shape, at.y, at.z), x, shape.x, values != (uchar)0)
        bits[i] = set;
    }
}

// Curves that are thin from the start keep their ends.
kernel void anchor_curves(global uint* bits, Layout layout, global uint* anchors) {
    FOR_EACH_WORD(i, at, layout) {
        if (peek(bits + i) == 0) continue;
        ulong rows[9];
        load_rows(bits, layout, at, rows);
        const uint inner = (rows[1] & rows[3] & rows[5] & rows[7]) >> 1 & rows[4] & rows[4] >> 2;
        for (uint left = peek(bits + i) & ~inner; left != 0; left &= left - 1) {
            const uint around = neighbours_of(rows, lowest_bit(left));
            if (popcount(around) == 1 || !are_connected(around)) anchors[i] |= left & -left;
        }
    }
}

// The neighbours of a word's voxels behind one of their faces.
INLINE uint beyond_face(global uint* bits, Layout layout, int3 at, uint own, int face) {
    const uint next =
        word_at(bits, layout, at + (int3)(face / 2 == 0, face / 2 == 1, face / 2 == 2) * (face % 2 * 2 - 1));
    return face == 0 ? funnel_shift(next, own, 31) : face == 1 ? funnel_shift(own, next, 1) : next;
}

kernel void find_candidates(global uint* bits, global const uchar* depths, Shape shape, Layout layout, int face,
                            int keeps_ends, int depth, global uint* anchors, global uint* candidates) {
    FOR_EACH_WORD(i, at, layout) {
        const uint own = peek(bits + i);
        uint left = own & ~anchors[i];
        uint found = 0;
        if (left != 0) left &= ~beyond_face(bits, layout, at, own, face);
        if (left != 0 && depth < UCHAR_MAX) {
            const int x = 32 * at.x;
            PACK_WORD(is_due, uchar, depths + row_start(shape, at.y, at.z), x, shape.x, values <= (uchar)depth)
            left &= is_due;
        }
        if (left != 0) {
            ulong rows[9];
            load_rows(bits, layout, at, rows);
            for (; left != 0; left &= left - 1) {
                const uint around = neighbours_of(rows, lowest_bit(left));
                if (are_connected(around)) {
                    if (popcount(around) > keeps_ends && has_one_background(around)) found |= left & -left;
                } else if (!keeps_ends) {
                    anchors[i] |= left & -left;
                }
            }
        }
        candidates[i] = found;
    }
}

kernel void delete_subfield(global uint* bits, Layout layout, long items, int subfield, int keeps_ends,
                            global const uint* candidates, global uint* changed) {
    FOR_EACH (item, items) {
        const int3 at = locate(item, layout.words, (layout.y + 1) / 2) * (int3)(1, 2, 2) +
                        (int3)(0, subfield >> 1 & 1, subfield >> 2);
        if (at.y >= layout.y || at.z >= layout.z) continue;
        const long i = word_index(layout, at);
        uint left = candidates[i] & 0x55555555u << (subfield & 1);
        if (left == 0) continue;
        ulong rows[9];
        load_rows(bits, layout, at, rows);
        uint deleted = 0;
        for (; left != 0; left &= left - 1) {
            const uint around = neighbours_of(rows, lowest_bit(left));
            if (popcount(around) > keeps_ends && are_connected(around) && has_one_background(around))
                deleted |= left & -left;
        }
        if (deleted == 0) continue;
        poke(bits + i, (uint)(rows[4] >> 1) & ~deleted);
        if (peek(changed) == 0) poke(changed, 1);
    }
}

// Moves to the neighbour that it did not come from. Gives false at a junction, and at the far end.
INLINE bool follow_curve(global uint* bits, Layout layout, int3* voxel, uint* back) {
    const uint ahead = neighbours_at(bits, layout, *voxel) & ~*back;
    if (popcount(ahead) != 1) return false;
    const int way = lowest_bit(ahead);
    *voxel += (int3)(way % 3, way / 3 % 3, way / 9) - 1;
    *back = 1u << (26 - way);
    return true;
}

// `scale` has the spacings and then the margin, and `step` is the unit of the depths.
kernel void mark_spurs(global uint* bits, global const uchar* depths, Shape shape, Layout layout, float4 scale,
                       float step, global uint* marks) {
    FOR_EACH_WORD(i, at, layout) {
        for (uint left = peek(bits + i); left != 0; left &= left - 1) {
            const int3 end = (int3)(32 * at.x + lowest_bit(left), at.yz);
            int3 voxel = end;
            uint back = 0;
            int steps = 0;
            while (follow_curve(bits, layout, &voxel, &back)) ++steps;
            if (steps == 0 || popcount(neighbours_at(bits, layout, voxel)) < 3) continue;
            const float3 way = convert_float3(voxel - end) * scale.xyz;
            // A branch that curls back is as long as its steps.
            const float length = fmax(sqrt(way.x * way.x + way.y * way.y + way.z * way.z), steps - 1);
            if (length > scale.w + step * depths[row_start(shape, voxel.y, voxel.z) + voxel.x]) continue;
            for (voxel = end, back = 0; steps > 0; --steps) {
                atomic_or(marks + word_index(layout, (int3)(voxel.x / 32, voxel.yz)), 1u << voxel.x % 32);
                follow_curve(bits, layout, &voxel, &back);
            }
        }
    }
}

kernel void remove_marked(global uint* bits, Layout layout, global uint* marks) {
    FOR_EACH (i, (long)layout.slice * layout.z) {
        bits[i] &= ~marks[i];
        marks[i] = 0;
    }
}

kernel void unpack(global uint* bits, Layout layout, Shape shape, int first_slice, long vectors, int tells_parts,
                   global uchar* output) {
    FOR_EACH (i, vectors) {
        const int3 at = locate(i, shape.pitch / 16, shape.y) * (int3)(16, 1, 1) + (int3)(0, 0, first_slice);
        const uint own = word_at(bits, layout, (int3)(at.x / 32, at.yz)) >> at.x % 32 & 0xFFFF;
        *(global uchar16*)(output + 16 * i) = convert_uchar16((int16)own >> SIXTEEN_INDICES & 1);
        for (uint left = tells_parts ? own : 0; left != 0; left &= left - 1) {
            const int count = popcount(neighbours_at(bits, layout, at + (int3)(lowest_bit(left), 0, 0)));
            if (count != 2) output[16 * i + lowest_bit(left)] = count > 2 ? 2 : 3;
        }
    }
}
