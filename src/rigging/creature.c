/* A creature's legs as bones that fold, and the measures of its gait. */
#include "rigging/bodies.h"
#include "rigging/chains.h"
#include "rigging/folding.h"

#define LONGEST_CHAIN 32     /* joints of a leg that are looked at */
#define LEG_BODIES 48        /* for all the legs together */
#define ANKLE_HEIGHT 0.28f   /* of the leg's own */
#define SMALLEST_FOOT 0.015f /* of its skin */
#define LONGEST_GIRDLE 0.3f  /* of its length */
#define SHORTEST_BONE 0.06f  /* likewise */
#define CLEAR_BEND 0.15f     /* a sine */
#define REARED_SHARE 0.15f   /* of its length, which does for the hips' height of a creature with no legs */

typedef struct leg_path {
    int32_t joints[LONGEST_CHAIN + 1], count; /* the last of `count` + 1 points ends the last bone */
    vec3 at[LONGEST_CHAIN + 1];
} leg_path;

static int32_t count_legs(const flinch_rig *rig) {
    int32_t count = 0;
    for (int32_t i = 0; i < rig->chain_count && !rig->info.humanoid; i++)
        count += rig->chains[i].kind == FLINCH_LIMB_LEG;
    return count <= MAX_CREATURE_LEGS ? count : 0;
}

static void drop_joint(leg_path *path, int32_t index) {
    for (int32_t i = index; i < path->count; i++) {
        path->joints[i] = path->joints[i + 1];
        path->at[i] = path->at[i + 1];
    }
    path->count--;
}

/* As far as the ankle; with no foot, to a last joint that has next to no skin, or else to the sole. */
static leg_path trace(const survey *body, const flinch_limb_info *limb, bool may_have_foot) {
    int32_t depth = 0;
    for (int32_t j = limb->last; j >= limb->first; j = body->parents[j])
        depth++;
    leg_path path = {.count = min_i(depth, LONGEST_CHAIN)};
    float top = 0;
    for (int32_t j = limb->last; j >= limb->first; j = body->parents[j])
        if (--depth < LONGEST_CHAIN) {
            path.joints[depth] = j;
            path.at[depth] = joint_at(body, j);
            top = max_f(top, path.at[depth].y - body->floor);
        }
    path.joints[path.count] = FLINCH_NONE;
    path.at[path.count] = limb->sole;
    for (int32_t i = 2; i < path.count; i++) {
        bool low = path.at[i].y - body->floor < ANKLE_HEIGHT * top;
        bool bare = body->joints[path.joints[i]].carried <= SMALLEST_FOOT * body->joints[limb->first].carried;
        if (bare || (low && may_have_foot)) {
            path.joints[i] = bare ? FLINCH_NONE : path.joints[i];
            path.count = i;
        }
    }
    return path;
}

static float bend_at(const leg_path *path, int32_t i) {
    vec3 upper = v3_sub(path->at[i], path->at[i - 1]), lower = v3_sub(path->at[i + 1], path->at[i]);
    return v3_length(upper) + v3_length(lower) - v3_length(v3_add(upper, lower)) +
           0.2f * min_f(v3_length(upper), v3_length(lower));
}

leg_joints flinch_leg_joints(const flinch_rig *rig, const survey *body, int32_t chain) {
    leg_joints leg = {.foot = FLINCH_NONE};
    int32_t legs = count_legs(rig);
    if (!legs || rig->chains[chain].kind != FLINCH_LIMB_LEG)
        return leg;
    int32_t bodies = LEG_BODIES / legs;
    leg_path path = trace(body, &rig->chains[chain], bodies > 2);
    float length = 0;
    for (int32_t i = 0; i < path.count; i++)
        length += v3_distance(path.at[i], path.at[i + 1]);
    /* A collar bone or a pelvis leads out to the hip, and not down. */
    while (path.count > 2) {
        vec3 bone = v3_sub(path.at[1], path.at[0]);
        float aside = fabsf(v3_dot(bone, v3_cross(UP, rig->info.forward)));
        if (v3_length(bone) > LONGEST_GIRDLE * length ||
            (-bone.y > 0.5f * v3_length(bone) && aside < 0.4f * v3_length(bone)))
            break;
        drop_joint(&path, 0);
    }
    for (int32_t i = path.count - 1; i > 0; i--)
        if (v3_distance(path.at[i], path.at[i + 1]) < SHORTEST_BONE * length)
            drop_joint(&path, i);
    while (path.count > min_i(bodies - (path.joints[path.count] != FLINCH_NONE), MAX_LEG_BONES - 1)) {
        int32_t straightest = 1;
        for (int32_t i = 2; i < path.count; i++)
            straightest = bend_at(&path, i) < bend_at(&path, straightest) ? i : straightest;
        drop_joint(&path, straightest);
    }
    leg.bone_count = path.count;
    leg.foot = path.joints[path.count];
    memcpy(leg.bones, path.joints, (size_t)path.count * sizeof *leg.bones);
    return leg;
}

/* All are square to the leg's plane. A joint that is straight at rest bends against its neighbour, and
 * failing that as a knee does. */
static void find_hinges(const flinch_rig *rig, const folding *shape, rig_leg *leg) {
    vec3 left = v3_cross(UP, rig->info.forward), bends[MAX_LEG_BONES], plane = v3_scale(left, CLEAR_BEND);
    for (int32_t i = 1; i < shape->count; i++) {
        bends[i] = v3_cross(v3_unit_or(shape->bones[i - 1], UP), v3_unit_or(shape->bones[i], UP));
        plane = v3_along(plane, bends[i], copysignf(v3_length(bends[i]), v3_dot(plane, bends[i])) * 4);
    }
    plane = v3_unit_or(plane, left);
    float last = -1;
    for (int32_t i = shape->count - 1; i > 0; i--) {
        float bend = v3_dot(bends[i], plane);
        last = fabsf(bend) > CLEAR_BEND ? copysignf(1, bend) : -last;
    }
    last = -last;
    for (int32_t i = 1; i < shape->count; i++) {
        float bend = v3_dot(bends[i], plane);
        last = fabsf(bend) > CLEAR_BEND ? copysignf(1, bend) : -last;
        leg->hinges[i] = v3_scale(plane, last);
    }
}

static void measure_folding(const flinch_rig *rig, rig_leg *leg) {
    folding shape = {.count = leg->bone_count};
    for (int32_t i = 0; i < leg->bone_count; i++) {
        vec3 end = i + 1 < leg->bone_count ? rig->bodies[leg->bones[i + 1]].origin : leg->rest_tip;
        shape.bones[i] = v3_sub(end, rig->bodies[leg->bones[i]].origin);
        leg->length += v3_length(shape.bones[i]);
    }
    find_hinges(rig, &shape, leg);
    folding_prepare(&shape, leg->hinges);
    quat turns[MAX_LEG_BONES];
    float span = v3_length(folding_span(&shape, 0, turns));
    for (int32_t step = 1; step <= 20; step++) {
        float next = v3_length(folding_span(&shape, (float)step / 20, turns));
        if ((next > span && step > 2) || next < 0.2f * leg->length)
            break;
        span = next;
        leg->tightest = (float)step / 20;
    }
}

static int32_t own_body(const flinch_rig *rig, int32_t joint) {
    int32_t body = joint < 0 ? FLINCH_NONE : (int32_t)rig->joint_bodies[joint];
    return body > 0 && rig->bodies[body].joint == joint ? body : FLINCH_NONE;
}

/* A profile may have taken bodies away. */
static void add_leg(flinch_rig *rig, const survey *body, int32_t chain) {
    const flinch_limb_info *limb = &rig->chains[chain];
    leg_joints joints = flinch_leg_joints(rig, body, chain);
    rig_leg leg = {.foot = own_body(rig, joints.foot), .twin = FLINCH_NONE};
    for (int32_t i = 0; i < joints.bone_count; i++)
        if (own_body(rig, joints.bones[i]) > 0)
            leg.bones[leg.bone_count++] = own_body(rig, joints.bones[i]);
    if (!leg.bone_count)
        return;
    vec3 last = joint_at(body, limb->last), hip = rig->bodies[leg.bones[0]].origin;
    bool ends_low = last.y - body->floor < 0.1f * v3_distance(hip, limb->sole);
    leg.rest_tip = leg.foot > 0 ? rig->bodies[leg.foot].origin : ends_low ? last : limb->sole;
    leg.tip = v3_sub(leg.rest_tip, rig->bodies[leg.bones[leg.bone_count - 1]].origin);
    float side = limb->side == FLINCH_SIDE_LEFT ? 1.0f : limb->side == FLINCH_SIDE_RIGHT ? -1.0f : 0.0f;
    leg.outward = v3_scale(v3_cross(UP, rig->info.forward), side);
    measure_folding(rig, &leg);
    if (leg.length > 0)
        rig->creature.legs[rig->creature.leg_count++] = leg;
}

/* The teams alternate along each side, and across: a trot on four legs, and tripods on six. */
static void form_teams(flinch_rig *rig) {
    rig_creature *creature = &rig->creature;
    vec3 forward = rig->info.forward, left = v3_cross(UP, forward);
    int32_t ranks[MAX_CREATURE_LEGS] = {0};
    for (int32_t i = 0; i < creature->leg_count; i++) {
        rig_leg *leg = &creature->legs[i];
        for (const rig_leg *other = creature->legs; other < creature->legs + creature->leg_count; other++)
            ranks[i] += v3_dot(other->outward, leg->outward) > 0 &&
                        v3_dot(v3_sub(other->rest_tip, leg->rest_tip), forward) > 0;
        leg->team = (ranks[i] + (v3_dot(leg->outward, left) < 0)) % 2;
    }
    for (int32_t i = 0; i < creature->leg_count; i++)
        for (int32_t k = 0; k < creature->leg_count; k++)
            if (ranks[i] == ranks[k] && v3_dot(creature->legs[i].outward, creature->legs[k].outward) < 0)
                creature->legs[i].twin = k;
}

static vec3 capsule_middle(const rig_body *body) {
    return v3_lerp(capsule_from(body), capsule_to(body), 0.5f);
}

static void measure_mass(flinch_rig *rig, const survey *body) {
    rig_creature *creature = &rig->creature;
    float mass = 0, inertia = 0;
    for (const rig_body *part = rig->bodies; part < rig->bodies + rig->info.body_count; part++) {
        mass += part->shape.mass;
        creature->centre = v3_lerp(creature->centre, capsule_middle(part), part->shape.mass / mass);
    }
    creature->clearance = INFINITY;
    for (const rig_body *part = rig->bodies; part < rig->bodies + rig->info.body_count; part++) {
        float out = v3_length(v3_flatten(v3_sub(capsule_middle(part), creature->centre), UP));
        inertia += part->shape.mass / mass * (out * out + part->shape.radius * part->shape.radius / 2);
        creature->half_length =
            max_f(creature->half_length, creature->leg_count ? 0 : out + part->shape.radius);
        if (part->chain < 0 || part == rig->bodies)
            creature->clearance = min_f(creature->clearance, min_f(capsule_from(part).y, capsule_to(part).y) -
                                                                 part->shape.radius - body->floor);
    }
    creature->clearance = creature->leg_count ? max_f(creature->clearance, 0) : 0;
    creature->gyration = sqrtf(inertia);
}

void flinch_creature_measure(flinch_rig *rig, const survey *body) {
    rig_creature *creature = &rig->creature;
    if (!is_creature(rig))
        return;
    for (int32_t i = 0; i < rig->chain_count; i++)
        add_leg(rig, body, i);
    form_teams(rig);
    measure_mass(rig, body);
    /* A sprawling leg is worth more than its hip's height. */
    float hips = 0;
    for (const rig_leg *leg = creature->legs; leg < creature->legs + creature->leg_count; leg++) {
        hips += max_f(rig->bodies[leg->bones[0]].origin.y - body->floor, 0.5f * leg->length) /
                (float)creature->leg_count;
        creature->half_length =
            max_f(creature->half_length, v3_length(v3_flatten(v3_sub(leg->rest_tip, creature->centre), UP)));
    }
    rig_gait *gait = &rig->gait;
    float girth = gait->girth * gait->size;
    gait->size = creature->leg_count
                     ? hips / REFERENCE_HIP_HEIGHT
                     : max_f(gait->size, REARED_SHARE * 2 * creature->half_length / REFERENCE_HIP_HEIGHT);
    gait->girth = girth / gait->size;
    gait->stability = sqrtf(sqrtf((float)min_i(max_i(creature->leg_count, 2), 12) / 2));
    rig->info.pace = sqrtf(gait->size);
}
