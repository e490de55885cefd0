/* The group of colours with the most error is split until there are enough; k-means then refines them.
 * The packaged quantisers are under the GPL, or work in 5 bits a channel. */
#include "render/palette.h"

#include "base/maths.h"

#include <stdlib.h>

typedef struct shade {
    float color[3];
    float weight;
    uint32_t cell;
} shade;

typedef struct group {
    int32_t first, count;
    float mean[3];
    double error; /* along `axis`, where it is greatest */
    int axis;
} group;

void palette_count(palette *self, const picture *frame) {
    for (size_t i = 0; i < (size_t)frame->width * (size_t)frame->height; i++) {
        uint32_t *count = &self->counts[palette_cell(frame->pixels + i * 4)];
        *count += *count < UINT32_MAX;
    }
}

static group group_of(const shade *shades, int32_t first, int32_t count) {
    group made = {.first = first, .count = count};
    for (int axis = 0; axis < 3; axis++) {
        double weight = 0, sum = 0, squares = 0;
        for (const shade *s = shades + first; s < shades + first + count; s++) {
            weight += s->weight;
            sum += (double)s->weight * s->color[axis];
            squares += (double)s->weight * s->color[axis] * s->color[axis];
        }
        made.mean[axis] = (float)(sum / weight);
        double error = squares - sum * sum / weight;
        if (error > made.error) {
            made.error = error;
            made.axis = axis;
        }
    }
    return made;
}

/* Halves the worst group at its mean. False if every group is one colour. */
static bool split_worst(shade *shades, group *groups, int32_t count) {
    group *worst = groups;
    for (int32_t i = 1; i < count; i++)
        worst = groups[i].error > worst->error ? &groups[i] : worst;
    int32_t middle = worst->first, end = worst->first + worst->count;
    for (int32_t i = middle; i < end; i++)
        if (shades[i].color[worst->axis] < worst->mean[worst->axis]) {
            shade moved = shades[i];
            shades[i] = shades[middle];
            shades[middle++] = moved;
        }
    if (middle == worst->first || middle == end)
        return false;
    groups[count] = group_of(shades, middle, end - middle);
    *worst = group_of(shades, worst->first, middle - worst->first);
    return true;
}

static int32_t nearest_group(const shade *s, const group *groups, int32_t count) {
    int32_t nearest = 0;
    float least = INFINITY;
    for (int32_t i = 0; i < count; i++) {
        const float *mean = groups[i].mean;
        vec3 gap = v3(s->color[0] - mean[0], s->color[1] - mean[1], s->color[2] - mean[2]);
        if (v3_dot(gap, gap) < least) {
            least = v3_dot(gap, gap);
            nearest = i;
        }
    }
    return nearest;
}

static void refine(palette *self, const shade *shades, int32_t shade_count, group *groups) {
    double sums[PALETTE_SIZE][4] = {{0}};
    for (const shade *s = shades; s < shades + shade_count; s++) {
        int32_t nearest = nearest_group(s, groups, self->color_count);
        self->indices[s->cell] = (uint8_t)nearest;
        for (int axis = 0; axis < 3; axis++)
            sums[nearest][axis] += (double)s->weight * s->color[axis];
        sums[nearest][3] += s->weight;
    }
    for (int32_t i = 0; i < self->color_count; i++)
        for (int axis = 0; axis < 3 && sums[i][3] > 0; axis++) {
            groups[i].mean[axis] = (float)(sums[i][axis] / sums[i][3]);
            self->colors[i][axis] = (uint8_t)groups[i].mean[axis];
        }
}

bool palette_choose(palette *self) {
    shade *shades = malloc(PALETTE_CELLS * sizeof *shades);
    if (!shades)
        return false;
    int32_t count = 0;
    for (uint32_t cell = 0; cell < PALETTE_CELLS; cell++)
        if (self->counts[cell]) /* by the root, so that the backdrop leaves colours for the character */
            shades[count++] = (shade){
                {(float)(cell >> 14) * 2 + 1, (float)(cell >> 7 & 127) * 2 + 1, (float)(cell & 127) * 2 + 1},
                sqrtf((float)self->counts[cell]),
                cell};
    group groups[PALETTE_SIZE] = {group_of(shades, 0, count)};
    self->color_count = 1;
    while (self->color_count < PALETTE_SIZE && split_worst(shades, groups, self->color_count))
        self->color_count++;
    for (int pass = 0; pass < 3; pass++)
        refine(self, shades, count, groups);
    free(shades);
    return true;
}
