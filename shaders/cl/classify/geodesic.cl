// Geodesic distances from strokes, on the cells of `CellGrid`. All of it is in integers, and so is exact on any device.

// A distance and a step are at most FAR each, so their sum fits 16 bits.
#define FAR 32767

// A cell holds four distances: three without one fold of the strokes each, and one from all strokes.
typedef ushort4 Distances;
typedef ushort16 FourCells;

// Adds one volume's share to the cost of the step from each cell to the next along an axis. A step to or from a cell
// without data costs `usual`.
kernel void add_costs(global const float* means, Shape cells, int axis, float scale, float usual, float most, int base,
                      int is_first, long vectors, global ushort16* costs) {
    const long step = axis == 0 ? 1 : axis == 1 ? cells.pitch : (long)cells.pitch * cells.y;
    FOR_EACH (i, vectors) {
        const int3 at = locate(i, cells.pitch / 16, cells.y);
        const float16 own = vload16(i, means);
        float16 next = own;
        if (axis == 0) {
            const float last = 16 * at.x + 16 < cells.x ? means[16 * i + 16] : 0;
            next = (float16)(own.s12345678, own.s9abc, own.sdef, last);
        } else if (axis == 1 ? at.y + 1 < cells.y : at.z + 1 < cells.z) {
            next = vload16(i, means + step);
        }
        float16 change = fabs(next - own) * scale;
        change = change == change ? change : (float16)usual;
        change = change < most ? change : (float16)most;
        costs[i] = (is_first ? (ushort16)base : costs[i]) + convert_ushort16(convert_int16(change + 0.5f));
    }
}

// The strokes of a cell belong to the fold of its cube, as `CellGrid::fold_of` gives it.
kernel void plant(global const uchar* seeds, Shape cells, int4 cube, long rows, global Distances* distances) {
    FOR_EACH (row, rows) {
        const int3 at = locate(row, 1, cells.y);
        for (int x = 0; x < cells.pitch; ++x) {
            Distances own = FAR;
            if (seeds[row * cells.pitch + x] != 0) {
                const int fold = (x / cube.x + at.y / cube.y + at.z / cube.z) % 3;
                own = (Distances)(fold == 0 ? FAR : 0, fold == 1 ? FAR : 0, fold == 2 ? FAR : 0, 0);
            }
            distances[row * cells.pitch + x] = own;
        }
    }
}

// Carries the distances along each row, forwards and then back.
kernel void sweep_rows(global const ushort* restrict costs, Shape cells, long rows,
                       global Distances* restrict distances) {
    FOR_EACH (row, rows) {
        global const ushort* cost = costs + row * cells.pitch;
        global Distances* line = distances + row * cells.pitch;
        Distances carried = line[0];
        for (int x = 1; x < cells.x; ++x) line[x] = carried = min(line[x], carried + (Distances)cost[x - 1]);
        for (int x = cells.x - 2; x >= 0; --x) line[x] = carried = min(line[x], carried + (Distances)cost[x]);
    }
}

INLINE FourCells stepped(FourCells from, ushort4 costs) {
    return from + (FourCells)(costs.xxxx, costs.yyyy, costs.zzzz, costs.wwww);
}

// The same across the rows, for `length` cells that lie `step` vectors apart. A work-item takes `width` vectors side by
// side: on a CPU a whole row, which uses all of each cache line.
kernel void sweep_across(global const ushort4* restrict costs, int per_row, int width, long row_step, long step,
                         int length, int items, global FourCells* restrict distances) {
    if (get_global_id(0) >= items) return;
    const int3 place = locate(get_global_id(0), per_row / width, INT_MAX);
    const long first = place.y * row_step + place.x * width;
    for (int k = 1; k < length; ++k) {
        for (long i = first + k * step, end = i + width; i < end; ++i)
            distances[i] = min(distances[i], stepped(distances[i - step], costs[i - step]));
    }
    for (int k = length - 2; k >= 0; --k) {
        for (long i = first + k * step, end = i + width; i < end; ++i)
            distances[i] = min(distances[i], stepped(distances[i + step], costs[i]));
    }
}

// Each place is four times a cell's offset, plus a fold.
kernel void read_left_out(global const ushort* distances, global const int* places, long count, global ushort* found) {
    FOR_EACH (i, count) found[i] = distances[places[i]];
}

kernel void take_logarithms(global const Distances* distances, global const uchar* table, long count,
                            global uchar* logarithms) {
    FOR_EACH (i, count) logarithms[i] = table[distances[i].w];
}
