// Shifts a vector of the type `Lanes` by one lane, and fills the gap with a given value.
#if LANES == 4
#define SHIFT_IN_FIRST(first, v) (Lanes)(first, v.s012)
#define SHIFT_IN_LAST(v, last) (Lanes)(v.s123, last)
#else
#define SHIFT_IN_FIRST(first, v) (Lanes)(first, v.s01234567, v.s89ab, v.scde)
#define SHIFT_IN_LAST(v, last) (Lanes)(v.s12345678, v.s9abc, v.sdef, last)
#endif
