// The textures of the layers, as `LayerTextures` binds them. NVIDIA's compiler allows 32 samplers and counts the unused
// ones too, so one of several layers declares only those that it reads.
#ifdef LAYER_INDEX
#define DECLARES(is_read) (is_read)
#else
#define DECLARES(is_read) 1
#define LAYER_INDEX 0
#define FIRST_UNIT 0
#endif

#if LAYER_INDEX == 0
layout(binding = 3) uniform sampler2D palette;  // a row for each layer
#endif
#if DECLARES(HAS_LABELS)
layout(binding = FIRST_UNIT + 1) uniform usampler3D labels;
layout(binding = FIRST_UNIT + 2) uniform sampler3D solid_coverage;
#endif
#if DECLARES(HAS_GLASS)
layout(binding = FIRST_UNIT + 4) uniform sampler3D glass_coverage;
#endif
#if DECLARES(HAS_CUT)
layout(binding = FIRST_UNIT + 5) uniform sampler3D cut_coverage;
#endif
uniform vec2 intensity_mapping;
uniform ivec2 selected_texels;  // both 0 if no label is selected

#if DECLARES(HAS_INTENSITY)
layout(binding = FIRST_UNIT) uniform sampler3D intensities;

float intensity_at(vec3 place) {
    return textureLod(intensities, place, 0.0).r * intensity_mapping.x + intensity_mapping.y;
}
#endif

bool is_selected(uint label) {
    return label != 0u && label >= uint(selected_texels.x) && label <= uint(selected_texels.y);
}

// Its alpha is the label's opacity in 3D, and 0 if it is not drawn.
vec4 colour_of_label(uint label) {
    const vec4 colour = texelFetch(palette, ivec2(label < 256u ? label : (label - 1u) % 255u + 1u, LAYER_INDEX), 0);
    return label < 256u ? colour : vec4(colour.rgb, 1.0);
}
