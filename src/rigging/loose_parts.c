#include "rigging/loose_parts.h"

#include "rigging/bodies.h"
#include "rigging/chains.h"
#include "rigging/words.h"

#include <assert.h>

#define GRAVITY 9.81f
#define SHORTEST_SPRING 0.004f /* of the height */
#define LEAF_LENGTH 0.07f      /* m; VRM 0 gives the last joint of a chain a tip this far on */
#define FILE_RATE 60.0f        /* Hz, for which a file's figures are tuned */

typedef enum loose_kind {
    NOT_LOOSE,
    LOOSE_CLOTH,
    LOOSE_HAIR,
    LOOSE_EAR,
    LOOSE_TAIL
} loose_kind;

/* The pull is in gravities; cloth's must be over its weight, or it would not hang as the animation has it. */
static const struct {
    float pull, weight, damping, drag, limit;
} kinds[] = {[LOOSE_CLOTH] = {1.15f, 1, 3.5f, 1.2f, -0.2f},
             [LOOSE_HAIR] = {1.7f, 1, 6, 0.8f, 0.2f},
             [LOOSE_EAR] = {5, 0.6f, 14, 0.3f, 0.75f},
             [LOOSE_TAIL] = {4, 0.3f, 9, 0.3f, 0.85f}};

typedef struct loose_plan {
    flinch_rig *rig;
    const survey *body;
    const flinch_spring_def **given; /* by joint */
    loose_kind *kinds;
    int32_t *child_counts, *first_children; /* of those that are no helpers */
} loose_plan;

static flinch_status check_spring(const survey *body, const flinch_spring_def *def, flinch_error *error) {
    if (def->joint < 0 || def->joint >= body->joint_count)
        return FAIL(error, FLINCH_UNKNOWN_JOINT, "a spring of the model is on joint %d, which it lacks",
                    (int)def->joint);
    if (!(def->stiffness >= 0 && def->stiffness < 1e6f && def->drag >= 0 && def->drag <= 1 &&
          def->radius >= 0 && def->radius < 1e6f && v3_length(def->gravity) < 1e6f))
        return FAIL(error, FLINCH_OUT_OF_RANGE,
                    "the spring on \"%s\": its drag must be from 0 to 1, and its other figures from 0 to 1e6",
                    body->names[def->joint]);
    return FLINCH_OK;
}

/* A whole hairdo or skirt may be one rigid part, so those need a chain. */
static loose_kind named_kind(const loose_plan *plan, int32_t joint) {
    words name = flinch_words_read(plan->body->names[joint]);
    bool chained = plan->child_counts[joint] > 0;
    if (flinch_words_have(&name, "cape cloak scarf ") ||
        (chained && flinch_words_have(&name, "skirt dress coat robe cloth ")))
        return LOOSE_CLOTH;
    if (flinch_words_have(&name, "ponytail pigtail braid ") || (chained && flinch_words_have(&name, "hair ")))
        return LOOSE_HAIR;
    return flinch_words_have(&name, "ear ") ? LOOSE_EAR : NOT_LOOSE;
}

/* Whether a body that is no tail's is on the joint or below it. */
static bool bears_a_body(const loose_plan *plan, int32_t joint) {
    const flinch_rig *rig = plan->rig;
    for (int32_t b = 0; b < rig->info.body_count; b++)
        if (hangs_from(plan->body, rig->bodies[b].joint, joint) && limb_kind_of(rig, b) != FLINCH_LIMB_TAIL &&
            (b == 0 || rig->bodies[b].below != (uint64_t)1 << b || rig->role_bodies[FLINCH_ROLE_HEAD] == b))
            return true;
    return false;
}

static loose_kind kind_of(const loose_plan *plan, int32_t joint) {
    const flinch_rig *rig = plan->rig;
    int32_t parent = plan->body->parents[joint], chain = flinch_chain_of(rig, plan->body, joint);
    if (parent == FLINCH_NONE || plan->body->joints[joint].carried == 0)
        return NOT_LOOSE;
    /* A snake is all tail. */
    if (chain >= 0 && rig->chains[chain].kind == FLINCH_LIMB_TAIL &&
        (rig->info.humanoid || rig->creature.leg_count))
        return LOOSE_TAIL;
    return plan->kinds[parent] != NOT_LOOSE ? plan->kinds[parent] : named_kind(plan, joint);
}

/* The middle of its skin; of the part of that which is above `above`, if there is any. */
static bool skin_middle(const survey *body, int32_t joint, float above, vec3 *middle) {
    int32_t count = 0;
    for (const skin_sample *s = body->samples; s && s < body->samples + body->sample_count; s++)
        if (s->joint == joint && s->at.y >= above)
            *middle = v3_lerp(*middle, s->at, 1 / (float)++count);
    return count > 0;
}

/* In model space. A rigid cape hangs from its top, wherever its joint is. */
static void find_ends(const loose_plan *plan, int32_t joint, vec3 *pivot, vec3 *tip) {
    const survey *body = plan->body;
    const surveyed_joint *own = &body->joints[joint];
    int32_t parent = body->parents[joint];
    *pivot = *tip = own->at;
    if (plan->child_counts[joint] > 0) {
        *tip = joint_at(body, plan->first_children[joint]);
    } else if (plan->given[joint]) {
        *tip =
            v3_along(own->at, v3_unit_or(v3_sub(own->at, joint_at(body, parent)), v3(0, -1, 0)), LEAF_LENGTH);
    } else if (skin_middle(body, joint, -INFINITY, tip)) {
        if (plan->kinds[joint] == LOOSE_CLOTH && plan->kinds[parent] == NOT_LOOSE)
            skin_middle(body, joint, lerp_f(own->skin_high, own->skin_low, 0.12f), pivot);
        *tip = v3_lerp(*pivot, *tip, 1.7f);
    }
}

/* The nearest bodies. It may be as far into one as it is at rest. */
static void find_colliders(const loose_plan *plan, rig_spring *spring, vec3 tip) {
    const flinch_rig *rig = plan->rig;
    float gaps[SPRING_COLLIDERS];
    for (int32_t i = 0; i < SPRING_COLLIDERS; i++) {
        spring->colliders[i] = FLINCH_NONE;
        gaps[i] = INFINITY;
    }
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        const rig_body *other = &rig->bodies[b];
        float distance = v3_distance(tip, nearest_on_segment(tip, capsule_from(other), capsule_to(other)));
        int32_t furthest = 0;
        for (int32_t i = 1; i < SPRING_COLLIDERS; i++)
            furthest = gaps[i] > gaps[furthest] ? i : furthest;
        if (plan->kinds[other->joint] != NOT_LOOSE || plan->given[other->joint] ||
            distance - other->shape.radius >= gaps[furthest])
            continue;
        gaps[furthest] = distance - other->shape.radius;
        spring->colliders[furthest] = b;
        spring->clearances[furthest] = min_f(other->shape.radius + spring->radius, 0.98f * distance);
    }
}

static void set_figures(const loose_plan *plan, rig_spring *spring) {
    const flinch_spring_def *given = plan->given[spring->joint];
    if (given) {
        spring->always = true;
        spring->pull = FILE_RATE * given->stiffness;
        spring->gravity = v3_scale(given->gravity, FILE_RATE);
        spring->drag = FILE_RATE * given->drag / max_f(1 - given->drag, 0.05f);
        spring->radius = given->radius;
        spring->limit = -1;
        return;
    }
    loose_kind kind = plan->kinds[spring->joint];
    spring->pull = GRAVITY * kinds[kind].pull;
    spring->weight = GRAVITY * kinds[kind].weight;
    spring->damping = kinds[kind].damping;
    spring->drag = kinds[kind].drag;
    spring->limit = kinds[kind].limit;
    spring->radius = (kind == LOOSE_CLOTH ? 0.03f : 0.01f) * plan->body->height;
}

static void add_spring(const loose_plan *plan, int32_t joint) {
    flinch_rig *rig = plan->rig;
    const survey *body = plan->body;
    int32_t carrier = (int32_t)rig->joint_bodies[joint];
    /* Where strands fork, the fork stays. */
    if (carrier == FLINCH_NONE || (plan->child_counts[joint] > 1 && !plan->given[joint]) ||
        bears_a_body(plan, joint))
        return;
    vec3 pivot, tip;
    find_ends(plan, joint, &pivot, &tip);
    mat3x4 to_joint = mat_inverse(&body->rest[joint]);
    if (v3_distance(pivot, tip) < SHORTEST_SPRING * body->height || !isnormal(mat_determinant(&to_joint)))
        return;
    rig_spring *spring = &rig->springs[rig->spring_count];
    *spring = (rig_spring){.joint = joint,
                           .parent = rig->joint_springs[joint],
                           .body = carrier,
                           .pivot = mat_point(&to_joint, pivot),
                           .tip = mat_point(&to_joint, tip),
                           .down = mat_vector(&to_joint, v3(0, -1, 0))};
    for (int32_t b = 0; b < rig->info.body_count; b++)
        spring->physical |= hangs_from(body, rig->bodies[b].joint, joint);
    spring->physical |= limb_kind_of(rig, carrier) == FLINCH_LIMB_TAIL;
    set_figures(plan, spring);
    find_colliders(plan, spring, tip);
    rig->always_swings |= spring->always;
    rig->joint_springs[joint] = (int16_t)rig->spring_count++;
}

flinch_status flinch_loose_parts_make(flinch_rig *rig, const survey *body, flinch_error *error) {
    const flinch_model *model = body->model;
    if (model->spring_count < 0 || (model->spring_count && !model->springs))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the model's springs are NULL, or their count is negative");
    loose_plan plan = {rig,
                       body,
                       ARENA_NEW(body->scratch, const flinch_spring_def *, body->joint_count),
                       ARENA_NEW(body->scratch, loose_kind, body->joint_count),
                       ARENA_NEW(body->scratch, int32_t, body->joint_count),
                       ARENA_NEW(body->scratch, int32_t, body->joint_count)};
    rig->joint_springs = ARENA_NEW(&rig->memory, int16_t, body->joint_count);
    TRY(check_arena(body->scratch, error));
    TRY(check_arena(&rig->memory, error));
    assert(plan.given && plan.kinds && plan.child_counts && plan.first_children);
    for (int32_t i = 0; i < model->spring_count; i++) {
        TRY(check_spring(body, &model->springs[i], error));
        plan.given[model->springs[i].joint] = &model->springs[i];
    }
    int32_t most = 0;
    for (int32_t j = body->joint_count - 1; j >= 0; j--)
        if (body->parents[j] != FLINCH_NONE && !flinch_name_is_helper(body->names[j])) {
            plan.child_counts[body->parents[j]]++;
            plan.first_children[body->parents[j]] = j;
        }
    /* A file that has springs has said which parts swing. */
    for (int32_t j = 0; j < body->joint_count && rig->profile.tuning.sway > 0; j++) {
        plan.kinds[j] = model->spring_count ? NOT_LOOSE : kind_of(&plan, j);
        most += plan.kinds[j] != NOT_LOOSE || plan.given[j];
    }
    most = min_i(most, FLINCH_MAX_SPRINGS);
    rig->springs = ARENA_NEW(&rig->memory, rig_spring, most);
    TRY(check_arena(&rig->memory, error));
    for (int32_t j = 0; j < body->joint_count; j++) {
        rig->joint_springs[j] = body->parents[j] < 0 ? FLINCH_NONE : rig->joint_springs[body->parents[j]];
        if (rig->spring_count < most && body->parents[j] >= 0 &&
            (plan.kinds[j] != NOT_LOOSE || plan.given[j]))
            add_spring(&plan, j);
    }
    return FLINCH_OK;
}
