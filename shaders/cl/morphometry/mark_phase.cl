typedef struct {
    int outside, other, own;
} Codes;

// With `inverts` at -1, the phase is all but the label.
kernel void mark_phase(global const JOIN(INPUT, 16) * labels, global const uchar16* flags, int has_flags, Shape shape,
                       long vectors, global const int4* region, uint label, int inverts, Codes codes,
                       global uchar16* marks) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, shape.pitch / 16, shape.y);
        const int4 within = row_within(region, place.y, place.z);
        const int16 x = place.x * 16 + SIXTEEN_INDICES;
        int16 is_in_sample = (x >= within.x) & (x < within.y);
        if (has_flags) is_in_sample &= (convert_int16(flags[i]) & IN_SAMPLE) == IN_SAMPLE;
        const int16 code = (convert_uint16(labels[i]) == label) ^ inverts ? (int16)codes.own : (int16)codes.other;
        marks[i] = convert_uchar16(is_in_sample ? code : (int16)codes.outside);
    }
}
