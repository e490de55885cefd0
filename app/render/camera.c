#include "render/camera.h"

#include "base/maths.h"

camera_axes camera_axes_of(const camera *self) {
    float level = cosf(self->pitch);
    vec3 back = v3(sinf(self->yaw) * level, sinf(self->pitch), cosf(self->yaw) * level);
    vec3 right = v3(cosf(self->yaw), 0, -sinf(self->yaw));
    return (camera_axes){right, v3_cross(back, right), back};
}

flinch_dvec3 camera_eye(const camera *self) {
    return dv3_add(self->target, v3_scale(camera_axes_of(self).back, self->radius / CAMERA_SLOPE));
}

flinch_vec3 camera_ray(const camera *self, float x, float y) {
    camera_axes axes = camera_axes_of(self);
    vec3 across = v3_along(v3_scale(axes.right, x), axes.up, y);
    return v3_unit_or(v3_sub(v3_scale(across, CAMERA_SLOPE), axes.back), axes.up);
}

static vec3 in_axes(const camera_axes *axes, vec3 v) {
    return v3(v3_dot(v, axes->right), v3_dot(v, axes->up), v3_dot(v, axes->back));
}

bool camera_project(const camera *self, flinch_dvec3 point, float *x, float *y) {
    camera_axes axes = camera_axes_of(self);
    vec3 seen = in_axes(&axes, dv3_sub(point, self->target));
    float half_height = self->radius - seen.z * CAMERA_SLOPE;
    if (!(half_height > self->radius * 0.01f))
        return false;
    *x = seen.x / half_height;
    *y = seen.y / half_height;
    return true;
}

/* The subject's box in the camera's axes, from its target, with near points spread as perspective does. */
static void subject_box(const camera *self, const camera_subject *subject, vec3 *low, vec3 *high) {
    camera_axes axes = camera_axes_of(self);
    for (int32_t i = 0; i < subject->point_count; i++) {
        vec3 seen = in_axes(&axes, dv3_sub(subject->points[i], self->target));
        float spread = self->radius > 0 ? 1 / max_f(1 - seen.z * CAMERA_SLOPE / self->radius, 0.5f) : 1;
        seen = v3(seen.x * spread, seen.y * spread, seen.z);
        *low = i ? v3_min(*low, seen) : seen;
        *high = i ? v3_max(*high, seen) : seen;
    }
    vec3 margin = v3(subject->margin, subject->margin, subject->margin);
    *low = v3_sub(*low, margin);
    *high = v3_add(*high, margin);
}

static float radius_for(vec3 low, vec3 high, const camera_subject *subject, float aspect) {
    return max_f(max_f((high.x - low.x) / aspect, high.y - low.y) / 2, subject->least_radius);
}

static void shift(camera *self, vec3 by) {
    camera_axes axes = camera_axes_of(self);
    vec3 across = v3_along(v3_scale(axes.right, by.x), axes.up, by.y);
    self->target = dv3_add(self->target, v3_along(across, axes.back, by.z));
}

camera camera_framing(const camera_subject *subject, float yaw, float pitch, float aspect) {
    camera framing = {.yaw = yaw, .pitch = pitch};
    if (subject->point_count)
        framing.target = subject->points[0];
    for (int pass = 0; pass < 3; pass++) { /* the first has no perspective, which needs a distance */
        vec3 low = {0}, high = {0};
        subject_box(&framing, subject, &low, &high);
        shift(&framing, v3_lerp(low, high, 0.5f));
        framing.radius = radius_for(low, high, subject, aspect);
    }
    return framing;
}

/* The least move of a window from -half to half that takes in low to high. */
static float overhang(float low, float high, float half) {
    return max_f(high - half, 0) + min_f(low + half, 0);
}

camera camera_keeping(const camera *self, const camera_subject *subject, float aspect) {
    if (!subject->point_count)
        return *self;
    vec3 low = {0}, high = {0};
    subject_box(self, subject, &low, &high);
    camera kept = *self;
    float needed = radius_for(low, high, subject, aspect);
    kept.radius = clamp_f(self->radius, needed, needed * 1.25f);
    float depth = (low.z + high.z) / 2;
    shift(&kept, v3(overhang(low.x, high.x, kept.radius * aspect), overhang(low.y, high.y, kept.radius),
                    overhang(depth, depth, kept.radius / 2)));
    return kept;
}

/* How far a spring moves in `seconds`, from `gap` short of its goal. Within `rest` of it, it stops. */
static float spring(float gap, float *velocity, float rate, float seconds, float rest) {
    if (fabsf(gap) < rest && fabsf(*velocity) < rest * rate) {
        *velocity = 0;
        return 0;
    }
    float decay = expf(-rate * seconds), push = (*velocity - rate * gap) * seconds;
    *velocity = (*velocity - rate * push) * decay;
    return gap + (push - gap) * decay;
}

void camera_dolly_move(camera_dolly *self, const camera *goal, float lag, float seconds) {
    camera *now = &self->now;
    float rate = 2 / lag, rest = now->radius * 0.01f, *velocity = self->velocity;
    vec3 gap = dv3_sub(goal->target, now->target);
    now->target = dv3_add(now->target, v3(spring(gap.x, &velocity[0], rate, seconds, rest),
                                          spring(gap.y, &velocity[1], rate, seconds, rest),
                                          spring(gap.z, &velocity[2], rate, seconds, rest)));
    now->yaw += spring(remainderf(goal->yaw - now->yaw, 2 * PI_F), &velocity[3], rate, seconds, 0.005f);
    now->pitch += spring(goal->pitch - now->pitch, &velocity[4], rate, seconds, 0.005f);
    now->radius *= expf(spring(logf(goal->radius / now->radius), &velocity[5], rate, seconds, 0.01f));
}
