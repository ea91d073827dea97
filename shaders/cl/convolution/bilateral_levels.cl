// Bilateral filter by Gaussians at a few levels of value. The weight of a difference a - b is the sum over the levels v
// of g(a - v) g(b - v), where g is a Gaussian of half the variance. So each level blurs g(b - v) and g(b - v) b, and a
// voxel takes g(a - v) of both.

typedef VECTOR(float) Lanes;

// `factor` turns a squared difference into the base-2 logarithm of g. Values are counted from `origin`, which lies
// among them, so that a wide range costs no precision.
typedef struct {
    float value, origin, factor;
} Level;

// It is 0 for NaN and infinity.
INLINE Lanes likeness(Lanes values, Level level) {
    const Lanes exponent = level.factor * (values - level.value) * (values - level.value);
    return exponent > -20.0f ? power_of_two(exponent) : (Lanes)0;
}

kernel void weigh(global const VECTOR(INPUT)* restrict input, long first, long vectors, Level level, int takes_values,
                  global Lanes* restrict weighted) {
    FOR_EACH (i, vectors) {
        const Lanes values = CONVERT(float)(input[first + i]);
        const Lanes weights = likeness(values, level);
        weighted[i] = takes_values ? (weights > 0 ? weights * (values - level.origin) : (Lanes)0) : weights;
    }
}

// The last level stores the result, and not the totals.
kernel void add_level(global const VECTOR(INPUT)* restrict input, long first, long vectors, Level level, int is_first,
                      int is_last, global const Lanes* restrict blurred_weights,
                      global const Lanes* restrict blurred_values, global Lanes* restrict totals,
                      global VECTOR(OUTPUT)* restrict output) {
    FOR_EACH (i, vectors) {
        const Lanes own = CONVERT(float)(input[first + i]);
        const Lanes share = likeness(own, level);
        Lanes pulls = share > 0 ? share * (blurred_values[i] + (level.origin - own) * blurred_weights[i]) : (Lanes)0;
        Lanes weights = share * blurred_weights[i];
        if (!is_first) {
            pulls += totals[i];
            weights += totals[vectors + i];
        }
        if (is_last) {
            output[i] = round_to_output(weights > 0 ? own + pulls / weights : own);
        } else {
            totals[i] = pulls;
            totals[vectors + i] = weights;
        }
    }
}
