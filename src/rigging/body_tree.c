/* Chooses the joints that get bodies, and joins the bodies into one tree. */
#include "rigging/bodies.h"
#include "rigging/chains.h"

/* A creature's derived bodies leave room for the profile to add some. */
#define MAX_DERIVED_BODIES (FLINCH_MAX_BODIES - 8)
/* The least that is worth a body, as shares of the skin's area and of the height. */
#define LEAST_SKIN 0.003f
#define LEAST_REACH 0.14f

/* A joint's own skin, with that of the joints below it that have no bodies. */
typedef struct gathered_skin {
    float area, reach;
} gathered_skin;

/* From the tips inward, a joint gets a body once the skin that it would carry reaches `least` from it. */
static int32_t choose_reaching(const survey *body, float least, float total, bool *chosen,
                               gathered_skin *skin) {
    int32_t count = 0;
    memset(skin, 0, (size_t)body->joint_count * sizeof *skin);
    for (int32_t j = body->joint_count - 1; j >= 0; j--) {
        const surveyed_joint *joint = &body->joints[j];
        int32_t parent = body->parents[j];
        skin[j].area += joint->own;
        skin[j].reach = max_f(skin[j].reach, joint->skin_reach);
        /* A joint with no skin of its own, such as a root on the floor, is no part of the body. */
        chosen[j] = joint->own > 0 && skin[j].area >= LEAST_SKIN * total && skin[j].reach >= least;
        count += chosen[j];
        if (parent == FLINCH_NONE || joint->carried == 0)
            continue;
        float bone = v3_distance(joint->at, joint_at(body, parent));
        skin[parent].area += chosen[j] ? 0 : skin[j].area;
        skin[parent].reach = max_f(skin[parent].reach, chosen[j] ? bone : bone + skin[j].reach);
    }
    return count;
}

/* A leg gets a body for each bone that it folds at, and one for its foot, whatever skin they have. */
static void choose_legs(const body_plan *plan, bool *chosen) {
    const flinch_rig *rig = plan->rig;
    for (int32_t i = 0; i < rig->chain_count; i++) {
        leg_joints leg = flinch_leg_joints(rig, plan->body, i);
        for (int32_t j = rig->chains[i].first; leg.bone_count && j < plan->body->joint_count; j++)
            chosen[j] &= !hangs_from(plan->body, j, rig->chains[i].first);
        for (int32_t k = 0; k < leg.bone_count; k++)
            chosen[leg.bones[k]] = true;
        if (leg.foot != FLINCH_NONE)
            chosen[leg.foot] = true;
        /* Or it might hang from a part that is far along the trunk, or from another leg. */
        int32_t above = leg.bone_count ? plan->body->parents[rig->chains[i].first] : FLINCH_NONE;
        while (above != FLINCH_NONE && plan->body->joints[above].own == 0)
            above = plan->body->parents[above];
        bool carried = false;
        for (int32_t j = above; j != FLINCH_NONE; j = plan->body->parents[j])
            carried |= chosen[j];
        if (above != FLINCH_NONE && !carried)
            chosen[above] = true;
    }
}

/* How many bodies there would be, with the profile's. */
static int32_t count_chosen(const survey *body, const bool *chosen, const flinch_body_def *const *given,
                            int32_t *derived) {
    int32_t count = 0;
    *derived = 0;
    for (int32_t j = 0; j < body->joint_count; j++) {
        count += given[j] ? !given[j]->removed : chosen[j];
        *derived += chosen[j];
    }
    return count;
}

static void choose_by_skin(const body_plan *plan, const flinch_body_def *const *given, bool *chosen,
                           gathered_skin *skin) {
    const survey *body = plan->body;
    float total = 0, size = body->height;
    for (int32_t j = 0; j < body->joint_count; j++) {
        total += body->joints[j].own;
        size = max_f(size, body->joints[j].skin_reach);
    }
    float least = max_f(LEAST_REACH * size, 1e-6f);
    for (bool fits = false; !fits; least *= 1.1f) {
        int32_t reaching = choose_reaching(body, least, total, chosen, skin), derived;
        if (reaching > FLINCH_MAX_BODIES + MAX_CREATURE_LEGS * MAX_LEG_BONES)
            continue;
        choose_legs(plan, chosen);
        int32_t count = count_chosen(body, chosen, given, &derived);
        fits = reaching == 0 || (derived <= MAX_DERIVED_BODIES && count < FLINCH_MAX_BODIES);
    }
}

/* Limbs and tails need a body to hang from, even where the joint at which they meet has little skin. */
static void choose_hub(const survey *body, bool *chosen) {
    int32_t hub = FLINCH_NONE, seen = 0;
    for (int32_t j = 0; j < body->joint_count; j++)
        if (chosen[j])
            hub = seen++ ? common_ancestor(body, hub, j) : j;
    if (hub != FLINCH_NONE && joint_at(body, hub).y > body->floor + 0.1f * body->height)
        chosen[hub] = true;
}

/* Leaves each joint's def in `given`. */
static flinch_status read_profile(const body_plan *plan, const flinch_profile *profile,
                                  const flinch_body_def **given, flinch_error *error) {
    for (int32_t i = 0; i < profile->body_count; i++) {
        const flinch_body_def *def = &profile->bodies[i];
        int32_t joint;
        TRY(flinch_survey_find(plan->body, plan->rig->role_joints, def->joint, "bodies", &joint, error));
        if (given[joint])
            return FAIL(error, FLINCH_BAD_ARGUMENT, "bodies \"%s\" and \"%s\" are on the same joint",
                        given[joint]->joint, def->joint);
        given[joint] = def;
    }
    return FLINCH_OK;
}

static int32_t joint_role(const flinch_rig *rig, int32_t joint) {
    for (int32_t role = 0; rig->info.humanoid && role < FLINCH_ROLE_COUNT; role++)
        if (rig->role_joints[role] == joint)
            return role;
    return FLINCH_NONE;
}

static int32_t role_parent(int32_t role) {
    if (left_role(role) == FLINCH_ROLE_UPPER_ARM_L)
        return FLINCH_ROLE_CHEST;
    return left_role(role) == FLINCH_ROLE_UPPER_LEG_L ? FLINCH_ROLE_PELVIS : role - 1;
}

/* The joint of the body that this joint's hangs from: the nearest above it, unless anatomy says otherwise. */
static int32_t parent_joint(const body_plan *plan, const bool *chosen, int32_t joint) {
    const int32_t *role_joints = plan->rig->role_joints;
    int32_t above = plan->body->parents[joint];
    while (above != FLINCH_NONE && !chosen[above])
        above = plan->body->parents[above];
    int32_t role = joint_role(plan->rig, joint);
    while (role > FLINCH_ROLE_PELVIS) {
        role = role_parent(role);
        if (role_joints[role] != FLINCH_NONE && chosen[role_joints[role]])
            return hangs_from(plan->body, above, role_joints[role]) ? above : role_joints[role];
    }
    return above;
}

static int32_t nearest_body(const flinch_rig *rig, vec3 point) {
    int32_t nearest = 0;
    for (int32_t b = 1; b < rig->info.body_count; b++)
        if (v3_distance(rig->bodies[b].origin, point) < v3_distance(rig->bodies[nearest].origin, point))
            nearest = b;
    return nearest;
}

static void add_body(body_plan *plan, int32_t joint, int32_t parent) {
    flinch_rig *rig = plan->rig;
    int32_t index = rig->info.body_count++;
    rig->bodies[index] =
        (rig_body){.joint = joint, .origin = joint_at(plan->body, joint), .shape.parent = parent};
    rig->joint_bodies[joint] = (int8_t)index;
    plan->roles[index] = joint_role(rig, joint);
    if (plan->roles[index] != FLINCH_NONE)
        rig->role_bodies[plan->roles[index]] = index;
}

/* The next joint to join: one whose parent has; else, with no parent, the pelvis or the one with most skin.
 */
static int32_t next_to_join(const body_plan *plan, const int32_t *joints, const int32_t *parents,
                            int32_t count) {
    const int8_t *joined = plan->rig->joint_bodies;
    int32_t loose = 0;
    float most = -2;
    for (int32_t i = 0; i < count; i++) {
        if (joined[joints[i]] != FLINCH_NONE)
            continue;
        if (parents[i] != FLINCH_NONE && joined[parents[i]] != FLINCH_NONE)
            return i;
        float worth = parents[i] != FLINCH_NONE ? -1 : plan->body->joints[joints[i]].carried;
        if (parents[i] == FLINCH_NONE && joint_role(plan->rig, joints[i]) == FLINCH_ROLE_PELVIS)
            worth = INFINITY;
        if (worth > most) {
            most = worth;
            loose = i;
        }
    }
    return loose;
}

static flinch_status join_bodies(body_plan *plan, const bool *chosen, flinch_error *error) {
    int32_t joints[FLINCH_MAX_BODIES], parents[FLINCH_MAX_BODIES], count = 0;
    for (int32_t j = 0; j < plan->body->joint_count; j++) {
        if (!chosen[j])
            continue;
        if (count == FLINCH_MAX_BODIES)
            return FAIL(error, FLINCH_OVER_LIMIT, "more than %d bodies, with the derived ones; remove some",
                        FLINCH_MAX_BODIES);
        parents[count] = parent_joint(plan, chosen, j);
        joints[count++] = j;
    }
    for (int32_t joined = 0; joined < count; joined++) {
        int32_t i = next_to_join(plan, joints, parents, count);
        int32_t parent = parents[i] == FLINCH_NONE ? FLINCH_NONE : plan->rig->joint_bodies[parents[i]];
        if (parent == FLINCH_NONE && joined)
            parent = nearest_body(plan->rig, joint_at(plan->body, joints[i]));
        add_body(plan, joints[i], parent);
    }
    return FLINCH_OK;
}

/* A skinned joint beside the tree, as a rig with only its deform bones has, goes with the nearest body. */
static void carry_joints(const body_plan *plan) {
    flinch_rig *rig = plan->rig;
    const survey *body = plan->body;
    for (int32_t j = 0; j < body->joint_count && rig->info.body_count; j++) {
        if (rig->joint_bodies[j] == FLINCH_NONE && body->parents[j] != FLINCH_NONE)
            rig->joint_bodies[j] = rig->joint_bodies[body->parents[j]];
        if (rig->joint_bodies[j] == FLINCH_NONE && body->sample_count && body->joints[j].own > 0 &&
            !hangs_from(body, rig->bodies[0].joint, j))
            rig->joint_bodies[j] = (int8_t)nearest_body(rig, joint_at(body, j));
    }
}

flinch_status flinch_bodies_choose(body_plan *plan, const flinch_profile *profile, flinch_error *error) {
    flinch_rig *rig = plan->rig;
    const survey *body = plan->body;
    bool *chosen = ARENA_NEW(body->scratch, bool, body->joint_count);
    gathered_skin *gathered = ARENA_NEW(body->scratch, gathered_skin, body->joint_count);
    const flinch_body_def **given = ARENA_NEW(body->scratch, const flinch_body_def *, body->joint_count);
    rig->joint_bodies = ARENA_NEW(&rig->memory, int8_t, body->joint_count);
    TRY(check_arena(body->scratch, error));
    TRY(check_arena(&rig->memory, error));
    memset(rig->joint_bodies, FLINCH_NONE, (size_t)body->joint_count);

    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++) {
        rig->role_bodies[role] = FLINCH_NONE;
        if (rig->info.humanoid && role != FLINCH_ROLE_NECK && rig->role_joints[role] != FLINCH_NONE)
            chosen[rig->role_joints[role]] = true;
    }
    TRY(read_profile(plan, profile, given, error));
    if (!rig->info.humanoid) {
        choose_by_skin(plan, given, chosen, gathered);
        choose_hub(body, chosen);
    }
    for (int32_t j = 0; j < body->joint_count; j++)
        chosen[j] = given[j] ? !given[j]->removed : chosen[j];
    TRY(join_bodies(plan, chosen, error));
    for (int32_t b = 0; b < rig->info.body_count; b++)
        plan->given[b] = given[rig->bodies[b].joint];
    carry_joints(plan);
    return FLINCH_OK;
}
