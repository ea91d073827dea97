// Applies boosted stumps from a packed table. For each class it holds the label, the initial score, the number of tests
// on each feature, and then those tests. Grouping the tests by feature lets the features stay in registers.

typedef struct {
    int label, start;
    int tests[FEATURES];
} Class;

typedef struct __attribute__((aligned(8))) {
    float threshold;
    int change;
} Test;

kernel void classify(global const INPUT* restrict input, Shape shape, int4 origin, global const Class* restrict table,
                     int classes, long vectors, global VECTOR(uchar)* restrict labels, float logit_per_vote,
                     global Lanes* logits) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, shape.pitch / LANES, shape.y);
        Lanes features[FEATURES];
        features_at(input, shape, origin.xyz, (int3)(place.x * LANES, place.y, place.z), features);

        VECTOR(int) best_score = INT_MIN;
        VECTOR(int) best_label = 0;
        global const Class* entry = table;
        for (int remaining = classes; remaining > 0; --remaining) {
            VECTOR(int) score = entry->start;
            global const Test* next = (global const Test*)(entry + 1);
            UNROLL for (int feature = 0; feature < FEATURES; ++feature) {
                for (int left = entry->tests[feature]; left > 0; --left) {
                    const Test test = *next++;
                    score = features[feature] > test.threshold ? score + test.change : score;
                }
            }
#if WRITES_LOGITS
            logits[(classes - remaining) * vectors + i] = CONVERT(float)(score) * logit_per_vote;
#endif
            best_label = score > best_score ? (VECTOR(int))entry->label : best_label;
            best_score = max(score, best_score);
            entry = (global const Class*)next;
        }
        labels[i] = CONVERT(uchar)(best_label);
    }
}
