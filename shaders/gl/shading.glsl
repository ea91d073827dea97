// Classification and lighting of one sample. Lengths are in layers: see opacity_layer_share.

layout(binding = 4) uniform sampler2D transfer_table;
uniform mat3 eye_to_texture;
uniform vec3 voxel;  // its size in texture coordinates
uniform float scan_opacity;

const float label_extinction = 6.0;

// In texture coordinates, by central differences.
vec3 gradient_of(sampler3D field, vec3 place) {
    vec3 gradient;
    for (int axis = 0; axis < 3; ++axis) {
        vec3 offset = vec3(0.0);
        offset[axis] = voxel[axis];
        gradient[axis] = textureLod(field, place + offset, 0.0).r - textureLod(field, place - offset, 0.0).r;
    }
    return gradient / (2.0 * voxel);
}

// `slope` is the gradient as the eye sees it. Where it is well below `steep` there is no surface, and light is even.
vec3 lit(vec3 colour, vec3 slope, float steep, vec3 to_eye) {
    const float strength = length(slope);
    if (!(strength > 0.0) || isinf(strength)) return 0.8 * colour;
    const vec3 normal = faceforward(slope / strength, -to_eye, slope);
    const vec3 to_light = normalize(vec3(-0.45, 0.55, 0.7));
    const float diffuse = 0.16 + 0.58 * max(dot(normal, to_light), 0.0) + 0.30 * dot(normal, to_eye);
    const float gloss = 0.16 * pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 40.0);
    return mix(0.8 * colour, diffuse * colour + gloss, min(strength / steep, 1.0));
}

// Within a voxel of the volume's faces the data is cut open, and the face is the surface.
vec3 slope_at(sampler3D field, vec3 place, float scale, float at_face) {
    const vec3 inward = step(place, voxel) - step(1.0 - voxel, place);
    return (gradient_of(field, place) * scale + at_face * inward / voxel) * eye_to_texture;
}

// The lit colour, and the extinction per layer.
vec4 shade(vec3 place, vec3 to_eye) {
#if HAS_LABELS
    const float covered = textureLod(coverage, place, 0.0).r;
    if (covered > 0.45) {
        const vec3 slope = slope_at(coverage, place, 1.0, 1.0);
        vec4 colour = colour_of_label(textureLod(labels, place, 0.0).r);
        if (colour.a == 0.0) {
            // The smooth surface passes through voxels just outside the label.
            const vec3 inward = sign(gradient_of(coverage, place));
            for (int corner = 1; corner < 8 && colour.a == 0.0; ++corner) {
                const vec3 offset = vec3(corner & 1, corner >> 1 & 1, corner >> 2) * inward * 0.6 * voxel;
                colour = colour_of_label(textureLod(labels, place + offset, 0.0).r);
            }
        }
        return vec4(lit(colour.rgb, slope, 0.005, to_eye), colour.a * label_extinction * smoothstep(0.45, 0.55, covered));
    }
#endif
#if HAS_INTENSITY
    const float intensity = intensity_at(place);
    const vec4 classified = textureLod(transfer_table, vec2(intensity, 0.5), 0.0);
    if (classified.a * scan_opacity > 0.0 && !isnan(intensity)) {
        const vec3 slope = slope_at(intensities, place, intensity_mapping.x, 1.0);
        return vec4(lit(classified.rgb, slope, 0.01, to_eye), classified.a * scan_opacity);
    }
#endif
    return vec4(0.0);
}
