// The Hessian of a float32 volume by central differences, and its eigenvalues. Edges repeat the nearest voxel.

typedef VECTOR(float) Lanes;

// Loads the vector at `here`, which is at `x` in its row, and its left and right neighbours.
INLINE void along_row(global const float* here, int x, int width, Lanes three[3]) {
    const Lanes own = *(global const Lanes*)here;
    three[0] = SHIFT_IN_FIRST(here[x > 0 ? -1 : 0], own);
    three[1] = own;
    three[2] = x + 1 + LANE_INDICES < width ? SHIFT_IN_LAST(own, here[x + LANES < width ? LANES : 0]) : own;
}

// The eigenvalues of a symmetric matrix in ascending order, by the trigonometric method. The cosine of a third of the
// angle is approximated by a polynomial in the cosine of half the angle.
INLINE void eigenvalues(Lanes h[3][3], Lanes* rising) {
    const Lanes mean = (h[0][0] + h[1][1] + h[2][2]) * (1.0f / 3);
    const Lanes spread = sqrt(((h[0][0] - mean) * (h[0][0] - mean) + (h[1][1] - mean) * (h[1][1] - mean) +
                               (h[2][2] - mean) * (h[2][2] - mean) +
                               2.0f * (h[0][1] * h[0][1] + h[0][2] * h[0][2] + h[1][2] * h[1][2])) *
                              (1.0f / 6));
    const Lanes scale = spread > 0 ? 1.0f / spread : (Lanes)0;
    const Lanes xx = (h[0][0] - mean) * scale, yy = (h[1][1] - mean) * scale, zz = (h[2][2] - mean) * scale;
    const Lanes xy = h[0][1] * scale, xz = h[0][2] * scale, yz = h[1][2] * scale;
    const Lanes determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    const Lanes t = sqrt(clamp(0.5f + 0.25f * determinant, (Lanes)0, (Lanes)1));
    Lanes c = -0.00214384433f;
    c = c * t + 0.0106249538f;
    c = c * t - 0.026541369f;
    c = c * t + 0.0515502632f;
    c = c * t - 0.110823861f;
    c = c * t + 0.57733358f;
    c = c * t + 0.500000158f;
    const Lanes aside = sqrt(max(3.0f - 3.0f * c * c, (Lanes)0));
    rising[0] = mean - spread * (c + aside);
    rising[1] = mean - spread * (c - aside);
    rising[2] = mean + 2.0f * spread * c;
}

// The 3 x 3 x 3 neighbours, as [z][y][x], of the vector at `here`, which lies at `at`.
INLINE void load_neighbours(global const float* here, Shape shape, int3 at, Lanes v[3][3][3]) {
    const long slice = (long)shape.pitch * shape.y;
    const long ys[3] = {at.y > 0 ? -shape.pitch : 0, 0, at.y + 1 < shape.y ? shape.pitch : 0};
    const long zs[3] = {at.z > 0 ? -slice : 0, 0, at.z + 1 < shape.z ? slice : 0};
    UNROLL for (int n = 0; n < 9; ++n) along_row(here + zs[n / 3] + ys[n % 3], at.x, shape.x, v[n / 3][n % 3]);
}

INLINE void second_differences(Lanes v[3][3][3], Lanes h[3][3]) {
    const Lanes twice = 2.0f * v[1][1][1];
    h[0][0] = v[1][1][0] + v[1][1][2] - twice;
    h[1][1] = v[1][0][1] + v[1][2][1] - twice;
    h[2][2] = v[0][1][1] + v[2][1][1] - twice;
    h[0][1] = h[1][0] = 0.25f * ((v[1][2][2] - v[1][2][0]) - (v[1][0][2] - v[1][0][0]));
    h[0][2] = h[2][0] = 0.25f * ((v[2][1][2] - v[2][1][0]) - (v[0][1][2] - v[0][1][0]));
    h[1][2] = h[2][1] = 0.25f * ((v[2][2][1] - v[2][0][1]) - (v[0][2][1] - v[0][0][1]));
}

// Of the vector with the index `item`, in a volume that was smoothed with `sigma`. Second derivatives are multiplied by
// the squared scale, so that those of different scales compare, and by `sigma.w`.
INLINE void normalised_eigenvalues(global const float* smooth, Shape shape, long item, float4 sigma, Lanes rising[3]) {
    Lanes v[3][3][3], h[3][3];
    load_neighbours(smooth + item * LANES, shape, locate(item, shape.pitch / LANES, shape.y) * (int3)(LANES, 1, 1), v);
    second_differences(v, h);
    const float scales[3] = {sigma.x, sigma.y, sigma.z};
    UNROLL for (int n = 0; n < 9; ++n) h[n / 3][n % 3] *= sigma.w * scales[n / 3] * scales[n % 3];
    eigenvalues(h, rising);
}
