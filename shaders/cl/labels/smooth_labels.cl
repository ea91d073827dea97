// `winners` holds the label with the most weight, and becomes the result. The background competes with all labels
// together, so it opens no groove where two of them meet.
kernel void settle_votes(global const INPUT* labels, global const float* foreground, Shape shape,
                         global const uint* changeable, global INPUT* winners) {
    FOR_EACH_VOXEL (at, shape) {
        const long i = offset_in(shape, at);
        const INPUT own = labels[i];
        const INPUT next = foreground[i] > 0.5f ? winners[i] : 0;
        const bool changes =
            next != own && (own == 0 || is_member(changeable, own)) && (next == 0 || is_member(changeable, next));
        winners[i] = changes ? next : own;
    }
}
