/* Generated creatures. They face +Z. */
#include "draft.h"

/* Joints at all but the last of `count` points, each with a tube to the next. Returns the first. */
static int32_t add_chain(draft *d, int32_t parent, const vec3 *points, int32_t count, float side,
                         float radius) {
    int32_t first = d->count;
    for (int32_t i = 0; i + 1 < count; i++) {
        vec3 mirror = v3(side, 1, 1);
        parent = add_joint(d, NULL, parent, v3_mul(points[i], mirror));
        add_tube(d, parent, v3_mul(points[i], mirror), v3_mul(points[i + 1], mirror), radius);
    }
    return first;
}

#define CHAIN(parent, side, radius, ...)                                                                     \
    add_chain(d, parent, (const vec3[]){__VA_ARGS__}, COUNT_OF(((const vec3[]){__VA_ARGS__})), side, radius)

static void add_bird(draft *d) {
    int32_t hips = CHAIN(0, 1, 0.15f, {0, 0.62f, -0.15f}, {0, 0.64f, 0.05f}, {0, 0.68f, 0.25f});
    CHAIN(hips + 1, 1, 0.05f, {0, 0.7f, 0.25f}, {0, 0.88f, 0.35f}, {0, 1.02f, 0.38f}, {0, 1, 0.58f});
    CHAIN(hips, 1, 0.05f, {0, 0.63f, -0.16f}, {0, 0.62f, -0.36f}, {0, 0.6f, -0.56f});
    for (int side = -1; side <= 1; side += 2) {
        CHAIN(hips, (float)side, 0.03f, {0.1f, 0.58f, -0.05f}, {0.11f, 0.42f, 0.08f}, {0.11f, 0.24f, -0.07f},
              {0.11f, 0.03f, 0}, {0.11f, 0.03f, 0.15f});
        CHAIN(hips + 1, (float)side, 0.05f, {0.12f, 0.72f, 0.15f}, {0.4f, 0.76f, 0.12f}, {0.7f, 0.76f, 0.15f},
              {1, 0.72f, 0.05f});
    }
}

static void add_dog(draft *d) {
    int32_t hips =
        CHAIN(0, 1, 0.16f, {0, 0.72f, -0.45f}, {0, 0.73f, -0.15f}, {0, 0.73f, 0.15f}, {0, 0.75f, 0.45f});
    CHAIN(hips + 2, 1, 0.08f, {0, 0.78f, 0.45f}, {0, 0.95f, 0.62f}, {0, 0.93f, 0.88f});
    CHAIN(hips, 1, 0.03f, {0, 0.74f, -0.47f}, {0, 0.55f, -0.68f}, {0, 0.3f, -0.8f}, {0, 0.05f, -0.9f});
    for (int side = -1; side <= 1; side += 2) {
        CHAIN(hips, (float)side, 0.04f, {0.12f, 0.68f, -0.38f}, {0.13f, 0.46f, -0.26f},
              {0.13f, 0.25f, -0.45f}, {0.13f, 0.04f, -0.4f}, {0.13f, 0.04f, -0.3f});
        CHAIN(hips + 2, (float)side, 0.04f, {0.12f, 0.68f, 0.38f}, {0.13f, 0.38f, 0.28f},
              {0.13f, 0.04f, 0.36f}, {0.13f, 0.04f, 0.46f});
    }
}

static void add_spider(draft *d) {
    int32_t hips = CHAIN(0, 1, 0.12f, {0, 0.3f, -0.15f}, {0, 0.3f, 0.2f});
    CHAIN(hips, 1, 0.16f, {0, 0.32f, -0.16f}, {0, 0.36f, -0.4f}, {0, 0.34f, -0.6f});
    for (int i = 0; i < 8; i++) {
        int rank = i / 2;
        float z = 0.36f * (float)rank - 0.5f;
        CHAIN(hips, i % 2 ? -1.0f : 1.0f, 0.02f, {0.11f, 0.3f, 0.2f * z}, {0.4f, 0.6f, 0.6f * z},
              {0.7f, 0.42f, 1.1f * z}, {0.85f, 0.01f, 1.4f * z});
    }
}

static void add_centipede(draft *d) {
    for (int32_t i = 0, segment = 0; i < 8; i++) {
        float z = 0.25f * (float)i - 1;
        segment = CHAIN(segment, 1, 0.09f, {0, 0.25f, z}, {0, 0.25f, z + 0.25f});
        for (int side = -1; side <= 1; side += 2)
            CHAIN(segment, (float)side, 0.015f, {0.08f, 0.24f, z + 0.1f}, {0.2f, 0.33f, z + 0.1f},
                  {0.3f, 0.3f, z + 0.1f}, {0.38f, 0.17f, z + 0.1f}, {0.42f, 0.008f, z + 0.1f});
    }
}

static void add_snake(draft *d) {
    for (int32_t i = 0, segment = 0; i < 44; i++)
        segment =
            CHAIN(segment, 1, 0.05f, {0, 0.05f, 1 - 0.07f * (float)i}, {0, 0.05f, 0.93f - 0.07f * (float)i});
}

void add_beast(draft *d) {
    static void (*const makers[BEAST_COUNT])(draft *) = {NULL,       add_bird,      add_dog,
                                                         add_spider, add_centipede, add_snake};
    add_joint(d, NULL, FLINCH_NONE, v3(0, 0, 0));
    makers[d->def.beast](d);
}
