/* The floor, boxes, solids and lines, each streamed as coloured vertices. */
#include "render/gl.h"

#include "base/maths.h"
#include "base/memory.h"

#define LINES_AT_ONCE 512
#define TRIANGLES_AT_ONCE 1024

typedef struct vertex {
    vec3 position;
    uint8_t color[4];
} vertex;

static vertex vertex_of(vec3 position, uint32_t color) {
    return (vertex){position,
                    {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}};
}

void stream_create(renderer *self) {
    glGenBuffers(1, &self->stream);
    glGenVertexArrays(1, &self->stream_layout);
    glBindVertexArray(self->stream_layout);
    glBindBuffer(GL_ARRAY_BUFFER, self->stream);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex), (void *)offsetof(vertex, color));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static void stream(const renderer *self, program with, GLenum mode, const vertex *vertices, int32_t count) {
    glUseProgram(self->programs[with]);
    glBindVertexArray(self->stream_layout);
    glBindBuffer(GL_ARRAY_BUFFER, self->stream);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizeof *vertices * count, vertices, GL_STREAM_DRAW);
    glDrawArrays(mode, 0, count);
}

float floor_reach(const render_scene *scene) {
    return max_f(scene->camera.radius, scene->stature * 0.6f) * 4.5f;
}

/* A disc just as wide as the pool of light, beyond which the floor is the backdrop's colour. */
void floor_draw(const renderer *self, const render_scene *scene) {
    if (scene->no_floor || camera_eye(&scene->camera).y <= 0)
        return;
    vertex rim[12];
    float reach = floor_reach(scene) * 1.04f;
    for (int i = 0; i < COUNT_OF(rim); i++) {
        float angle = 2 * PI_F * (float)i / (float)COUNT_OF(rim);
        rim[i] = vertex_of(v3(sinf(angle) * reach, (float)-scene->camera.target.y, cosf(angle) * reach), 0);
    }
    stream(self, PROGRAM_FLOOR, GL_TRIANGLE_FAN, rim, COUNT_OF(rim));
}

/* From the cube of -1 to 1, to positions from the camera's target. */
static mat3x4 box_matrix(const render_box *box, const camera *view) {
    flinch_transform place = {dv3_sub(box->center, view->target), box->rotation, v3_scale(box->size, 0.5f)};
    return mat_from_transform(&place);
}

static bool hides_target(const mat3x4 *box, const camera *view) {
    mat3x4 inverse = mat_inverse(box);
    vec3 toward = mat_vector(&inverse, dv3_sub(camera_eye(view), view->target));
    const float travel[3] = {toward.x, toward.y, toward.z};
    float enter = 0, leave = 1;
    for (int i = 0; i < 3; i++) {
        float low = (-1 - inverse.m[i][3]) / travel[i], high = (1 - inverse.m[i][3]) / travel[i];
        enter = max_f(enter, min_f(low, high));
        leave = min_f(leave, max_f(low, high));
    }
    return enter < leave;
}

static uint32_t face_color(vec3 out, float shade, bool prop, uint32_t alpha) {
    float light = shade + 0.3f * v3_dot(v3_unit_or(out, out), v3(-0.15f, 0.85f, 0.3f));
    vec3 color = v3_scale(prop ? v3(196, 146, 92) : v3(112, 122, 140), light);
    return (uint32_t)color.x << 24 | (uint32_t)color.y << 16 | (uint32_t)color.z << 8 | alpha;
}

static void face_draw(const renderer *self, const mat3x4 *box, int axis, float side, vec3 eye, float shade,
                      bool prop, uint32_t alpha) {
    vec3 out = v3_scale(mat_column(box, axis), side), center = v3_add(mat_origin(box), out);
    if (v3_dot(out, v3_sub(eye, center)) <= 0)
        return;
    uint32_t color = face_color(out, shade, prop, alpha);
    vertex corners[4];
    for (int i = 0; i < 4; i++) {
        vec3 across = v3_along(center, mat_column(box, (axis + 1) % 3), i & 1 ? 1 : -1);
        corners[i] = vertex_of(v3_along(across, mat_column(box, (axis + 2) % 3), i & 2 ? 1 : -1), color);
    }
    stream(self, PROGRAM_BOX, GL_TRIANGLE_STRIP, corners, 4);
}

void boxes_draw(const renderer *self, const render_scene *scene, bool see_through) {
    vec3 eye = dv3_sub(camera_eye(&scene->camera), scene->camera.target);
    for (int32_t i = 0; i < scene->box_count; i++) {
        mat3x4 box = box_matrix(&scene->boxes[i], &scene->camera);
        float shade = i % 2 ? 0.7f : 0.78f; /* so that steps show from above */
        if ((!scene->boxes[i].prop && hides_target(&box, &scene->camera)) == see_through)
            for (int face = 0; face < 6; face++)
                face_draw(self, &box, face / 2, face & 1 ? 1 : -1, eye, shade, scene->boxes[i].prop,
                          see_through ? 80 : 255);
    }
}

static void solid_draw(const renderer *self, const render_solid *solid, const camera *view) {
    vertex corners[TRIANGLES_AT_ONCE * 3];
    mat3x4 place =
        mat_from_transform(&(flinch_transform){dv3_sub(solid->position, view->target), solid->rotation,
                                               v3(solid->scale, solid->scale, solid->scale)});
    vec3 eye = dv3_sub(camera_eye(view), view->target);
    int32_t count = 0;
    for (const vec3 *face = solid->corners; face < solid->corners + solid->corner_count; face += 3) {
        vec3 at[] = {mat_point(&place, face[0]), mat_point(&place, face[1]), mat_point(&place, face[2])};
        vec3 out = v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0]));
        bool front = v3_dot(out, v3_sub(eye, at[0])) > 0;
        for (int i = 0; i < 3 && (front || solid->two_sided); i++)
            corners[count++] =
                vertex_of(at[i], face_color(v3_scale(out, front ? 1 : -1), 0.74f, solid->prop, 255));
        if (count == COUNT_OF(corners)) {
            stream(self, PROGRAM_BOX, GL_TRIANGLES, corners, count);
            count = 0;
        }
    }
    stream(self, PROGRAM_BOX, GL_TRIANGLES, corners, count);
}

void solids_draw(const renderer *self, const render_scene *scene) {
    for (int32_t i = 0; i < scene->solid_count; i++)
        solid_draw(self, &scene->solids[i], &scene->camera);
}

void lines_draw(const renderer *self, const render_scene *scene) {
    vertex ends[LINES_AT_ONCE * 2];
    for (int32_t first = 0; first < scene->line_count; first += LINES_AT_ONCE) {
        int32_t count = min_i(scene->line_count - first, LINES_AT_ONCE);
        for (int32_t i = 0; i < count; i++) {
            const render_line *line = &scene->lines[first + i];
            ends[i * 2] = vertex_of(dv3_sub(line->from, scene->camera.target), line->color);
            ends[i * 2 + 1] = vertex_of(dv3_sub(line->to, scene->camera.target), line->color);
        }
        stream(self, PROGRAM_LINES, GL_LINES, ends, count * 2);
    }
}
