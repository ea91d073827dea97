// A voxel's strength is 0 in the background, and elsewhere the largest eigenvalue of its Hessian plus this.
#define NO_VALLEY 32768.0f

kernel void rate_valleys(global const float* restrict smooth, global const VECTOR(INPUT)* restrict mask, Shape shape,
                         long vectors, float4 sigma, global VECTOR(ushort)* restrict strengths) {
    FOR_EACH (i, vectors) {
        const VECTOR(int) is_within = CONVERT(int)(IS_SET(mask[i]));
        VECTOR(int) found = 0;
        if (any_lane(is_within)) {
            Lanes rising[3];
            normalised_eigenvalues(smooth, shape, i, sigma, rising);
            const Lanes strength = rising[2] == rising[2] ? rising[2] + NO_VALLEY : (Lanes)NO_VALLEY;
            found = CONVERT(int)(clamp(strength, (Lanes)1, (Lanes)USHRT_MAX)) & is_within;
        }
        strengths[i] = CONVERT(ushort)(found);
    }
}

// The background is the seed, from which seams are followed.
kernel void mark_seams(global const VECTOR(ushort)* strengths, long vectors, uint least, global VECTOR(uchar)* marks) {
    FOR_EACH (i, vectors) {
        const VECTOR(uint) own = CONVERT(uint)(strengths[i]);
        marks[i] = CONVERT(uchar)(((own == 0) & 2) | ((own >= least) & 1));
    }
}

kernel void raise_seams(global const Lanes* distances, global const VECTOR(ushort)* strengths, long vectors, uint least,
                        float rim, global Lanes* relief) {
    FOR_EACH (i, vectors) {
        const Lanes own = CONVERT(float)(strengths[i]);
        const Lanes in_seam = own > NO_VALLEY ? rim * (least - NO_VALLEY) / (own - NO_VALLEY) : (Lanes)0;
        relief[i] = distances[i] > 0 ? distances[i] : in_seam;
    }
}
