// Stores the slabs of a further volume, from `first` on in the buffer that features.cl reads.

typedef VECTOR(float) Lanes;

// The flags of a voxel that has data. The others have none.
#define ALL_FLAGS 7.0f

// NaN marks the voxels without data.
kernel void store_values(global const VECTOR(INPUT)* values, global const VECTOR(uchar)* sample, int has_sample,
                         float gain, long vectors, long first, global Lanes* further) {
    FOR_EACH (i, vectors) {
        Lanes value = gain * CONVERT(float)(values[i]);
        if (has_sample) value = CONVERT(int)(sample[i]) != 0 ? value : (Lanes)NAN;
        further[first + i] = value;
    }
}

// Normalised convolution: dividing by the smoothed sample leaves the mean of the voxels that have data, so that the
// edge of the data does not look like an edge in the picture.
kernel void store_smoothed(global const VECTOR(INPUT)* values, global const Lanes* sample, int has_sample, float gain,
                           long vectors, long first, global Lanes* further) {
    FOR_EACH (i, vectors) {
        Lanes value = gain * CONVERT(float)(values[i]);
        if (has_sample) value = sample[i] > 0 ? value * (ALL_FLAGS / sample[i]) : (Lanes)0;
        further[first + i] = value;
    }
}
