#include "scene/obstacles.h"

#include "scene/fields.h"
#include "scene/model_file.h"
#include "scene/scene_cast.h"
#include "scene/values.h"
#include "json/writing.h"

#define FAR 1e6

static void *take(const node *at, arena *memory, size_t count, size_t size) {
    void *items = arena_new(memory, count, size);
    if (!items)
        node_refuse(*at, FLINCH_OUT_OF_MEMORY, "out of memory");
    return items;
}

static void read_points(const node *list, arena *memory, flinch_shape_def *shape) {
    int32_t count = node_list(*list, SCENE_MAX_HULL_POINTS);
    float *points = take(list, memory, (size_t)count, sizeof(vec3));
    for (int32_t i = 0; points && i < count; i++) {
        node point = node_item(list, (size_t)i);
        node_tuple(point, 3);
        for (int32_t axis = 0; axis < 3; axis++)
            node_float(node_item(&point, (size_t)axis), -FAR, FAR, &points[3 * i + axis]);
    }
    shape->kind = FLINCH_SHAPE_CONVEX;
    shape->points = (const vec3 *)points;
    shape->point_count = count;
}

static void read_heights(const node *list, arena *memory, scene_obstacle *obstacle) {
    flinch_shape_def *shape = &obstacle->shape;
    shape->kind = FLINCH_SHAPE_HEIGHT_FIELD;
    shape->rows = node_list(*list, SCENE_MAX_HEIGHT_ROWS);
    shape->columns = node_list(node_item(list, 0), SCENE_MAX_HEIGHT_ROWS);
    if (shape->rows < 2 || shape->columns < 2)
        node_refuse(*list, FLINCH_BAD_FILE, "needs at least two rows of two");
    shape->size =
        v3(obstacle->cell * (float)(shape->columns - 1), 0, obstacle->cell * (float)(shape->rows - 1));
    float *heights = take(list, memory, (size_t)shape->rows * (size_t)shape->columns, sizeof(float));
    shape->heights = heights;
    for (int32_t r = 0; heights && r < shape->rows; r++) {
        node row = node_item(list, (size_t)r);
        node_tuple(row, (size_t)shape->columns);
        for (int32_t c = 0; c < shape->columns; c++, heights++) {
            node height = node_item(&row, (size_t)c);
            *heights = NAN;
            if (!json_is_null(height.value))
                node_float(height, -FAR, FAR, heights);
        }
    }
}

static void read_mesh(node path, arena *memory, scene_obstacle *obstacle, flinch_shape_def **level) {
    flinch_error error;
    obstacle->mesh_path = scene_read_path(memory, path);
    if (!node_present(path))
        return;
    if (level_file_load(obstacle->mesh_path, level, &error) != FLINCH_OK) {
        node_refuse(path, error.status, "%s", error.message);
        return;
    }
    bool two_sided = obstacle->shape.two_sided;
    obstacle->shape = **level;
    obstacle->shape.two_sided = two_sided;
    obstacle->shape.kind = obstacle->convex || obstacle->mass > 0 ? FLINCH_SHAPE_CONVEX : FLINCH_SHAPE_MESH;
}

void obstacle_read(const node *object, arena *memory, scene_obstacle *obstacle, flinch_shape_def **level) {
    static const char *const kinds[] = {"size", "radius", "points", "heights", "mesh"};
    *obstacle = scene_default_obstacle();
    fields_read(object, obstacle_fields, NULL, obstacle);
    int count = 0;
    for (int i = 0; i < COUNT_OF(kinds); i++)
        count += json_object_get(object->value, kinds[i]) != NULL;
    if (count != 1)
        node_refuse(*object, FLINCH_BAD_FILE,
                    "needs just one of \"size\", \"radius\", \"points\", \"heights\" and \"mesh\"");
    node points = node_member(object, "points"), heights = node_member(object, "heights");
    if (node_present(points))
        read_points(&points, memory, &obstacle->shape);
    else if (node_present(heights))
        read_heights(&heights, memory, obstacle);
    else if (obstacle->shape.radius > 0)
        obstacle->shape.kind = FLINCH_SHAPE_CAPSULE;
    else
        read_mesh(node_member(object, "mesh"), memory, obstacle, level);
}

static json_t *heights_json(const flinch_shape_def *shape) {
    json_t *rows = json_array();
    for (int32_t r = 0; r < shape->rows; r++) {
        json_t *row = json_array();
        for (int32_t c = 0; c < shape->columns; c++) {
            float height = shape->heights[r * shape->columns + c];
            json_array_append_new(row,
                                  isnan(height) ? json_null() : number_json(shortest_for_float(height, 1)));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

bool obstacle_write_arrays(json_t *object, const scene_obstacle *obstacle) {
    const flinch_shape_def *shape = &obstacle->shape;
    if (shape->kind == FLINCH_SHAPE_HEIGHT_FIELD)
        return json_object_del(object, "size") == 0 &&
               json_object_set_new(object, "heights", heights_json(shape)) == 0;
    if (shape->kind != FLINCH_SHAPE_CONVEX || obstacle->mesh_path)
        return true;
    json_t *points = json_array();
    for (int32_t i = 0; i < shape->point_count; i++)
        json_array_append_new(points, vector_json(shape->points[i]));
    return json_object_set_new(object, "points", points) == 0;
}
