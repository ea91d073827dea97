// The textures of a scene, as SceneTextures binds them.

layout(binding = 0) uniform sampler3D intensities;
layout(binding = 1) uniform usampler3D labels;
layout(binding = 2) uniform sampler3D coverage;
layout(binding = 3) uniform sampler2D palette;
uniform vec2 intensity_mapping;
uniform ivec2 selected_texels;  // both 0 if no label is selected

float intensity_at(vec3 place) {
    return textureLod(intensities, place, 0.0).r * intensity_mapping.x + intensity_mapping.y;
}

bool is_selected(uint label) {
    return label != 0u && label >= uint(selected_texels.x) && label <= uint(selected_texels.y);
}

// Its alpha is 0 for a label that is not drawn.
vec4 colour_of_label(uint label) {
    if (label < 256u) return texelFetch(palette, ivec2(label, 0), 0);
    return vec4(texelFetch(palette, ivec2((label - 1u) % 255u + 1u, 0), 0).rgb, 1.0);
}
