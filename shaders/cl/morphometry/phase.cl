// The marks of `Phase::distinct`. What lies beyond a block also reads as outside the sample.
#define OUTSIDE 0
#define OTHER_PHASE 1
#define OWN_PHASE 2
