typedef INPUT Parameters;

INLINE VECTOR(OUTPUT) join_lanes(VECTOR(INPUT) values, VECTOR(OTHER) mask, VECTOR(OUTPUT) before, Parameters fill) {
    return CONVERT(INPUT_TRUTH)(IS_SET(mask)) ? values : (VECTOR(INPUT))fill;
}
