// Minima and maxima of the BETWEEN voxels that share a word of 32 bits, which is the width of a GPU's registers.

#define PER_WORD (4 / BETWEEN_BYTES)

#if BETWEEN_IS_FLOAT
#define EXTREMUM_OF_WORDS(name, function)                      \
    INLINE uint name(uint a, uint b) {                         \
        return as_uint(f##function(as_float(a), as_float(b))); \
    }
#elif PER_WORD == 1
#define EXTREMUM_OF_WORDS(name, function)        \
    INLINE uint name(uint a, uint b) {           \
        return function((BETWEEN)a, (BETWEEN)b); \
    }
#elif !HAS_PAIRED_EXTREMA
#if PER_WORD == 2
#define AS_VOXELS JOIN(JOIN(as_, BETWEEN), 2)
#else
#define AS_VOXELS JOIN(JOIN(as_, BETWEEN), 4)
#endif
#define EXTREMUM_OF_WORDS(name, function)                     \
    INLINE uint name(uint a, uint b) {                        \
        return as_uint(function(AS_VOXELS(a), AS_VOXELS(b))); \
    }
#else
// The compiler does not find these instructions by itself. They also order the upper byte of each half.
#define EXTREMUM_OF_WORDS(name, function)                                                       \
    INLINE uint name##_halves(uint a, uint b) {                                                 \
        if ((BETWEEN)-1 < 0) {                                                                  \
            asm(#function ".s16x2 %0, %0, %1;" : "+r"(a) : "r"(b));                             \
        } else {                                                                                \
            asm(#function ".u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));                             \
        }                                                                                       \
        return a;                                                                               \
    }                                                                                           \
    INLINE uint name(uint a, uint b) {                                                          \
        if (PER_WORD == 2) return name##_halves(a, b);                                          \
        return bitselect(name##_halves(a << 8, b << 8) >> 8, name##_halves(a, b), 0xFF00FF00u); \
    }
#endif

EXTREMUM_OF_WORDS(lower_words, min)
EXTREMUM_OF_WORDS(higher_words, max)
