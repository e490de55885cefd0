/* Draco's decoder, which has only a C++ interface. It allocates for itself. */
#ifndef FLINCH_IO_GLTF_DRACO_H
#define FLINCH_IO_GLTF_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_mesh draco_mesh;

/* NULL if the data is damaged, or memory ran out. */
draco_mesh *flinch_draco_decode(const uint8_t *data, size_t size);
void flinch_draco_free(draco_mesh *mesh);

uint32_t flinch_draco_vertex_count(const draco_mesh *mesh);
uint32_t flinch_draco_triangle_count(const draco_mesh *mesh);
void flinch_draco_triangles(const draco_mesh *mesh, uint32_t *corners);
/* Writes `width` values of a glTF component type for each vertex. False if the mesh has no such attribute. */
bool flinch_draco_attribute(const draco_mesh *mesh, uint32_t id, int32_t component, int32_t width,
                            uint8_t *values);

#ifdef __cplusplus
}
#endif
#endif
