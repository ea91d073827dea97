// The flags of a sample, one byte for each voxel. core/pipeline/sample.hpp mirrors them.

#define NOT_PADDING 1
#define NOT_MASKED 2
// Cleared by a mask whose edge counts as a border.
#define WITHIN_BORDER 4
#define IN_SAMPLE (NOT_PADDING | NOT_MASKED)
