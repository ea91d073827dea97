#define PER_WORK_ITEM (CHUNK / GROUP_SIZE)

// Each group computes the exclusive prefix sum of its own chunk, and stores the chunk's total.
kernel void scan_chunks(global uint* numbers, long count, global uint* totals) {
    local uint sums[GROUP_SIZE];
    const int id = get_local_id(0);
    const long first = get_global_id(0) * PER_WORK_ITEM;
    const long end = min(first + PER_WORK_ITEM, count);

    uint own = 0;
    for (long i = first; i < end; ++i) own += numbers[i];

    uint through_own = own;
    for (int distance = 1; distance < GROUP_SIZE; distance *= 2) {
        sums[id] = through_own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= distance) through_own += sums[id - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == GROUP_SIZE - 1) totals[get_group_id(0)] = through_own;

    uint before = through_own - own;
    for (long i = first; i < end; ++i) {
        const uint number = numbers[i];
        numbers[i] = before;
        before += number;
    }
}

kernel void add_chunk_offsets(global uint* numbers, long count, global const uint* offsets) {
    FOR_EACH (i, count) {
        numbers[i] += offsets[i / CHUNK];
    }
}
