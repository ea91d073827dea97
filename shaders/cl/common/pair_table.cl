// The device side of `PairTable`, an open-addressing hash table. An entry is four words: two for its key, and two for
// its value.

typedef struct {
    global uint* words;
    uint mask;
} PairTable;

#define MOST_PROBES 48

// Consecutive labels get consecutive slots, and so share cache lines. Only collisions jump elsewhere.
INLINE global uint* probe(PairTable table, uint first, uint second, uint attempt) {
    const uint mixed = (first ^ second * 0x85EBCA6Bu) * 0x9E3779B1u;
    const uint place = first + (second - 1) * 0x9E3779B1u + attempt * ((mixed ^ mixed >> 15) | 1);
    return table.words + 4 * (ulong)(place & table.mask);
}

INLINE global uint* spare_entry(PairTable table) {
    return table.words + 4 * ((ulong)table.mask + 1);
}

// After an overflow the kernel will be run again, so it may stop early.
INLINE bool has_overflowed(PairTable table) {
    return peek(spare_entry(table)) != 0;
}

INLINE bool holds_or_takes(global uint* word, uint part) {
    uint held = peek(word);
    if (held == 0) held = atomic_cmpxchg(word, 0, part);
    return held == 0 || held == part;
}

// Returns the two value words of a key, and inserts the key if it is missing.
INLINE global uint* claim(PairTable table, uint first, uint second) {
    for (uint attempt = 0; attempt < MOST_PROBES; ++attempt) {
        global uint* entry = probe(table, first, second, attempt);
        if (holds_or_takes(entry, first) && holds_or_takes(entry + 1, second)) return entry + 2;
    }
    poke(spare_entry(table), 1);
    return spare_entry(table) + 2;
}

// The first value word of a key, which must be present.
INLINE uint value_of(PairTable table, uint first, uint second) {
    for (uint attempt = 0; attempt < MOST_PROBES; ++attempt) {
        global const uint* entry = probe(table, first, second, attempt);
        if (entry[0] == first && entry[1] == second) return entry[2];
    }
    return 0;
}
