// Notes what each component reaches: bits 0 to 5 for the first and last slice of the sample along x, y and z, and bit 6
// for any face on its border. The sample's box begins at `corner`. An axis that is one voxel long has no border.
kernel void note_faces(global const uchar* marks, global const uint* components, Shape shape, int2 owned, int4 corner,
                       int4 size, global uint* reached) {
    FOR_EACH_VECTOR (place, shape) {
        if (place.z < owned.x || place.z >= owned.y) continue;
        const int16 is_own = labels_at(marks, shape, place) == OWN_PHASE;
        if (!any_lane(is_own)) continue;
        const int16 indices[3] = {place.x - corner.x + SIXTEEN_INDICES, (int16)(place.y - corner.y),
                                  (int16)(place.z - corner.z)};
        const int lengths[3] = {size.x, size.y, size.z};
        int16 faces = 0;
        UNROLL for (int face = 0; face < 6; ++face) {
            const int axis = face / 2;
            const int way = face % 2 * 2 - 1;
            if (lengths[axis] == 1) continue;
            uint16 shifted[3];
            labels_around(marks, shape, place, axis == 1 ? way : 0, axis == 2 ? way : 0, shifted);
            // One bit too high, since Oclgrind cannot turn a comparison into 0 and 1.
            faces |= (shifted[axis == 0 ? 1 + way : 1] == OUTSIDE) & 128;
            faces |= (indices[axis] == (way < 0 ? 0 : lengths[axis] - 1)) & 2 << face;
        }
        global const uint* row = components + row_start(shape, place.y, place.z) + place.x;
        for (uint left = bits_of(is_own & (faces != 0)); left != 0; left &= left - 1) {
            const uint found = lane_of(as_uint16(faces), lowest_bit(left)) >> 1;
            global uint* own = reached + row[lowest_bit(left)];
            if ((found & ~peek(own)) != 0) atomic_or(own, found);
        }
    }
}
