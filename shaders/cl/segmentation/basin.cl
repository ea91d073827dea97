// A cell that belongs to a basin holds its number plus this.
#define FIRST_BASIN 64

// `height` holds the bits of a float, and the others are offsets of voxels.
typedef struct {
    uint height, peak, first;
} Basin;

// Whether a peak rises so little above a saddle that it is no particle of its own.
INLINE bool is_shallow(uint peak, uint saddle, float depth) {
    return peak == saddle || as_float(peak) - as_float(saddle) < depth;
}
