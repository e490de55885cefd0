/* Between two exports of one rig, or two rigs of one shape: each joint does as its namesake does. */
#include "retarget/retargeter.h"

/* "mixamorig1:Hips" is "mixamorig:Hips": a namespace differs from one export to the next. */
static const char *without_namespace(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

int32_t flinch_find_namesake(const survey *source, const char *name) {
    int32_t joint = flinch_skeleton_find(source->model->skeleton, name);
    const char *bare = without_namespace(name);
    for (int32_t j = 0; j < source->joint_count && joint == FLINCH_NONE; j++)
        if (strcmp(without_namespace(source->names[j]), bare) == 0)
            joint = j;
    return joint;
}

static bool has_children(const survey *body, int32_t joint) {
    for (int32_t j = joint + 1; j < body->joint_count; j++)
        if (body->parents[j] == joint)
            return true;
    return false;
}

static int32_t paired_ancestor(const flinch_retargeter *self, int32_t joint) {
    do
        joint = self->target.parents[joint];
    while (joint != FLINCH_NONE && self->sources[joint] == FLINCH_NONE);
    return joint;
}

/* The joint's bone in each skeleton; false if it is not in both. */
static bool find_bones(const flinch_retargeter *self, int32_t joint, vec3 *from, vec3 *to) {
    int32_t above = paired_ancestor(self, joint);
    if (self->sources[joint] == FLINCH_NONE || above == FLINCH_NONE)
        return false;
    *from = bone_at_rest(&self->source, self->sources[above], self->sources[joint]);
    *to = bone_at_rest(&self->target, above, joint);
    return true;
}

static float measure_scale(const flinch_retargeter *self) {
    float source = 0, target = 0;
    vec3 from, to;
    for (int32_t j = 0; j < self->target.joint_count; j++)
        if (find_bones(self, j, &from, &to)) {
            source += v3_length(from);
            target += v3_length(to);
        }
    return source > 0 && target > 0 ? target / source : 1;
}

static float measure_misfit(const flinch_retargeter *self, quat turn) {
    float off = 0, length = 0;
    vec3 from, to;
    for (int32_t j = 0; j < self->target.joint_count; j++)
        if (find_bones(self, j, &from, &to)) {
            off += v3_distance(v3_scale(quat_rotate(turn, from), self->info.scale), to);
            length += v3_length(to);
        }
    return length > 0 ? off / length : INFINITY;
}

likeness flinch_pair_by_name(flinch_retargeter *self, const flinch_retargeter_def *def) {
    for (int32_t j = 0; j < self->target.joint_count; j++) {
        int32_t source = flinch_find_namesake(&self->source, self->target.names[j]);
        bool stray = source != FLINCH_NONE && self->source.parents[source] == FLINCH_NONE &&
                     self->target.parents[j] != FLINCH_NONE && !has_children(&self->source, source);
        self->sources[j] = stray ? FLINCH_NONE : source;
    }
    flinch_pair_as_given(self, def);
    int32_t paired = 0;
    for (int32_t j = 0; j < self->target.joint_count; j++)
        paired += self->sources[j] != FLINCH_NONE;
    self->info.scale = measure_scale(self);
    likeness best = {(float)paired / (float)min_i(self->source.joint_count, self->target.joint_count),
                     INFINITY, INFINITY};
    self->turn = quat_identity();
    /* Exporters differ by quarter turns. */
    static const vec3 ups[] = {{0, 1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, -1, 0}};
    for (int32_t i = 0; i < 4 * COUNT_OF(ups); i++) {
        quat turn = quat_mul(quat_about(UP, (float)(i % 4) * PI_F / 2), quat_between(ups[i / 4], UP));
        float misfit = measure_misfit(self, turn);
        if (misfit < best.misfit - 1e-3f) {
            best.misfit = misfit;
            self->turn = turn;
        }
    }
    for (int32_t j = 0; j < self->target.joint_count; j++)
        if (self->sources[j] != FLINCH_NONE) {
            vec3 at = v3_scale(quat_rotate(self->turn, joint_at(&self->source, self->sources[j])),
                               self->info.scale);
            best.shift = min_f(best.shift, v3_distance(at, joint_at(&self->target, j)) / self->target.height);
        }
    return best;
}

void flinch_solve_by_name(flinch_retargeter *self) {
    const world_pose *given = &self->given, *made = &self->made;
    for (int32_t j = 0; j < self->target.joint_count; j++) {
        int32_t parent = self->target.parents[j], source = self->sources[j];
        made->turns[j] = parent == FLINCH_NONE ? quat_identity() : made->turns[parent];
        made->at[j] =
            parent == FLINCH_NONE ? joint_at(&self->target, j) : carried_to(&self->target, made, j, parent);
        if (source == FLINCH_NONE)
            continue;
        int32_t above = paired_ancestor(self, j);
        vec3 unmoved = above == FLINCH_NONE ? joint_at(&self->source, source)
                                            : carried_to(&self->source, given, source, self->sources[above]);
        made->turns[j] = quat_mul(quat_mul(self->turn, given->turns[source]), quat_inverse(self->turn));
        made->at[j] = v3_along(made->at[j], quat_rotate(self->turn, v3_sub(given->at[source], unmoved)),
                               self->info.scale);
    }
}
