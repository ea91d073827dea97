// The seeded watershed as three shortest-path problems. Each has one solution, so the order of the work does not
// matter.
//   LEVELS  The water level at which a voxel is flooded: the least, over all paths from a seed, of their highest voxel.
//   STEPS   How many steps it lies from where the water entered its level, which divides plateaus and lakes evenly.
//   LABELS  It takes the label of the neighbour that was flooded first.
// A work-item relaxes a tile until that is stable, and makes the tiles behind its changed faces due for the next pass.
// Passes alternate between the two colours of a chessboard, so that no tile is read while it changes.

#define LEVELS 0
#define STEPS 1
#define LABELS 2
#define SIDE (GPU_STYLE ? 2 : 8)
#define UNREACHED (STAGE == LABELS ? 0 : DRY)

DEFINE_LOADS(guides_at, GUIDE)

// The guide holds the heights, the levels, or the number of the neighbour to follow.
INLINE Lanes improved(Lanes own, const Lanes around[6], Lanes guide, const Lanes guides[6]) {
    UNROLL for (int n = 0; n < 6; ++n) {
#if STAGE == LEVELS
        own = min(own, max(guide, around[n]));
#elif STAGE == STEPS
        const Lanes through = guides[n] == guide ? around[n] - as_uint16(around[n] != DRY) : (Lanes)DRY;
        own = guide != DRY ? min(own, guides[n] < guide ? (Lanes)0 : through) : own;
#else
        own = (own == 0) & (guide == n) ? around[n] : own;
#endif
    }
    return own;
}

// Gives the lanes that have changed.
INLINE int16 relax_row(global uint* state, global const GUIDE* guide, Shape shape, int3 at) {
    const Lanes before = words_at(state, shape, at, UNREACHED);
    const Lanes own_guide = guides_at(guide, shape, at, DRY);
    const int16 may_change = STAGE == LEVELS ? before != own_guide : STAGE == STEPS ? before != 0 : before == 0;
    if (!any_lane(may_change & (own_guide != DRY))) return 0;
    Lanes around[6], guides[6];
    const uint2 ends = words_at_around(state, shape, at, UNREACHED, around);
    if (STAGE == STEPS) shift_own(own_guide, guides_at_around(guide, shape, at, DRY, guides), guides);
    Lanes own = before;
    for (bool is_stable = false; !is_stable;) {
        shift_own(own, ends, around);
        const Lanes next = improved(own, around, own_guide, guides);
        is_stable = !any_lane(next != own);
        own = next;
    }
    if (any_lane(own != before)) *(global Lanes*)(state + row_start(shape, at.y, at.z) + at.x) = own;
    return own != before;
}

// `changes` gets the number of the pass after the last that changed anything, and whether the `owned` slices did.
kernel void relax_tiles(global uint* state, global const GUIDE* guide, Shape shape, int2 owned, int4 tiles, uint pass,
                        global uint* due, global uint* changes) {
    const uint index = get_global_id(0);
    const int3 tile = locate(index, tiles.x, tiles.y);
    if (tile.z >= tiles.z || (tile.x + tile.y + tile.z + pass) % 2 != 0 || (pass > 1 && due[index] != pass)) return;
    uint faces = 0;
    bool changed_owned = false;
    for (int sweep = 0, has_changed = true; has_changed; ++sweep) {
        has_changed = false;
        for (int i = 0; i < SIDE * SIDE; ++i) {
            const int row = sweep % 2 == 0 ? i : SIDE * SIDE - 1 - i;
            const int2 place = (int2)(row % SIDE, row / SIDE);
            const int3 at = tile * (int3)(16, SIDE, SIDE) + (int3)(0, place);
            if (at.y >= shape.y || at.z >= shape.z) continue;
            const int16 changed = relax_row(state, guide, shape, at);
            if (!any_lane(changed)) continue;
            has_changed = true;
            changed_owned |= at.z >= owned.x && at.z < owned.y;
            faces |= (changed.s0 & 1) | (changed.sf & 2) | (place.x == 0) << 2 | (place.x == SIDE - 1) << 3 |
                     (place.y == 0) << 4 | (place.y == SIDE - 1) << 5;
        }
    }
    UNROLL for (int n = 0; n < 6; ++n) {
        const int3 next = tile + FACE_OFFSET(n);
        const bool exists =
            next.x >= 0 && next.y >= 0 && next.z >= 0 && next.x < tiles.x && next.y < tiles.y && next.z < tiles.z;
        if ((faces >> n & 1) != 0 && exists) poke(due + (next.z * tiles.y + next.y) * tiles.x + next.x, pass + 1);
    }
    if (faces != 0) poke(changes, pass + 1);
    if (changed_owned) poke(changes + 1, 1);
}
