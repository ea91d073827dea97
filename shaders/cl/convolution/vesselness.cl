// Frangi's vesselness, with alpha and beta at 0.5, and c at a quarter of the contrast. That is half of the Hessian's
// norm in a tube of that contrast. The eigenvalues come divided by the contrast, and negative across a tube.

// exp(-ratio^2 / (2 * 0.5^2)), from the ratio's square.
INLINE Lanes falling(Lanes square) {
    const Lanes exponent = square * (-2 * M_LOG2E_F);
    return exponent > -60.0f ? power_of_two(exponent) : (Lanes)0;
}

kernel void keep_best_scale(global const float* restrict smooth, Shape shape, long vectors, float4 sigma, int is_flat,
                            int is_first, global Lanes* restrict best) {
    FOR_EACH (i, vectors) {
        Lanes rising[3];
        normalised_eigenvalues(smooth, shape, i, sigma, rising);
        // A tube has its two largest magnitudes below 0. In a 2D image one eigenvalue is 0, and a line has one below.
        const Lanes most = rising[0];
        const Lanes middle = is_flat ? most : rising[1];
        const Lanes least = is_flat ? rising[1] + rising[2] : rising[2];
        const Lanes norm = rising[0] * rising[0] + rising[1] * rising[1] + rising[2] * rising[2];
        const Lanes no_plate = is_flat ? (Lanes)1 : 1 - falling(middle * middle / (most * most));
        const Lanes value = no_plate * falling(least * least / (middle * most)) * (1 - falling(4 * norm));
        const Lanes before = is_first ? (Lanes)0 : best[i];
        best[i] = (middle < 0) & (least < -middle) & (value > before) ? value : before;
    }
}
