/* A scene's obstacles, to and from its file. */
#ifndef FLINCH_APP_OBSTACLES_H
#define FLINCH_APP_OBSTACLES_H

#include "base/memory.h"
#include "scene/scene.h"

#include "json/reading.h"

/* Its arrays go into `memory`, or into `*level`, which is for flinch_level_destroy. */
void obstacle_read(const node *object, arena *memory, scene_obstacle *obstacle, flinch_shape_def **level);
/* Adds the keys that obstacle_fields leaves out, but for the mesh's path. False if memory ran out. */
bool obstacle_write_arrays(json_t *object, const scene_obstacle *obstacle);

#endif
