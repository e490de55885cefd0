/* The numbers and words of glTF that its reader and its writer share. */
#ifndef FLINCH_IO_GLTF_FORMAT_H
#define FLINCH_IO_GLTF_FORMAT_H

#include "flinch/clip.h"

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_VERTEX_VIEW = 34962,
    GLTF_INDEX_VIEW = 34963,
    GLB_MAGIC = 0x46546c67,
    GLB_JSON_CHUNK = 0x4e4f534a,
    GLB_BINARY_CHUNK = 0x004e4942
};

/* 0 for a type that there is not. */
static inline size_t gltf_component_size(int32_t component) {
    if (component == GLTF_UNSIGNED_INT || component == GLTF_FLOAT)
        return 4;
    return component < GLTF_BYTE || component > GLTF_UNSIGNED_SHORT ? 0 : component < GLTF_SHORT ? 1 : 2;
}

/* For a width of 1 to 4, or 16. */
static inline const char *gltf_type(int32_t width) {
    static const char *const types[] = {"MAT4", "SCALAR", "VEC2", "VEC3", "VEC4"};
    return types[width % 16];
}

static inline const char *gltf_path(flinch_channel channel) {
    static const char *const paths[] = {"translation", "rotation", "scale"};
    return paths[channel];
}

#endif
