/* Roles from the names that Unreal, Mixamo, Rigify, VRM, Unity, Biped and their like give. */
#include "rigging/roles.h"
#include "rigging/words.h"

#define NAME_CONFIDENCE 0.95f

typedef struct naming {
    flinch_role role; /* the left one */
    int32_t rank;     /* of two joints for one role, the higher rank wins: "hand" over "wrist" */
    const char *endings;
} naming;

/* A plain "leg" is the thigh, until a better thigh turns up; then it is the shin. */
#define PLAIN_LEG 0

static const naming namings[] = {
    [PLAIN_LEG] = {FLINCH_ROLE_UPPER_LEG_L, 2, "leg "},
    {FLINCH_ROLE_UPPER_LEG_L, 3, "thigh upleg upperleg legupper thighbend femur "},
    {FLINCH_ROLE_UPPER_LEG_L, 1, "hip "},
    {FLINCH_ROLE_LOWER_LEG_L, 3, "calf shin lowerleg leglower lowleg loleg tibia "},
    {FLINCH_ROLE_LOWER_LEG_L, 2, "knee "},
    {FLINCH_ROLE_FOOT_L, 2, "foot "},
    {FLINCH_ROLE_FOOT_L, 3, "ankle "},
    {FLINCH_ROLE_UPPER_ARM_L, 3, "upperarm armupper uparm shldrbend humerus "},
    {FLINCH_ROLE_UPPER_ARM_L, 2, "arm "},
    {FLINCH_ROLE_UPPER_ARM_L, 1, "shoulder shldr "},
    {FLINCH_ROLE_LOWER_ARM_L, 3, "forearm lowerarm armlower lowarm loarm forearmbend "},
    {FLINCH_ROLE_LOWER_ARM_L, 2, "elbow "},
    {FLINCH_ROLE_HAND_L, 3, "hand "},
    {FLINCH_ROLE_HAND_L, 2, "wrist "},
    {FLINCH_ROLE_HEAD, 3, "head "},
};

/* Without the words that may trail a part's name: "hand_l_jnt". */
static words read_joint_name(const char *name) {
    words read = flinch_words_read(name);
    if (flinch_words_end_with(&read, "jnt joint bone bind def deform jj bn "))
        *strrchr(read.text, ' ') = 0;
    return read;
}

static int32_t find_naming(const words *name) {
    int32_t found = FLINCH_NONE, longest = 0;
    for (int32_t i = 0; i < COUNT_OF(namings); i++) {
        int32_t length = flinch_words_end_with(name, namings[i].endings);
        if (length > longest && (namings[i].role == FLINCH_ROLE_HEAD) == (name->side == FLINCH_SIDE_ANY)) {
            longest = length;
            found = i;
        }
    }
    return found;
}

typedef struct candidates {
    int32_t joints[FLINCH_ROLE_COUNT], scores[FLINCH_ROLE_COUNT];
} candidates;

/* Control rigs repeat a name: the joint that moves skin is the one. Rigid parts and a bone's further segments
 * repeat it too, below the joint. */
static void consider(const survey *body, candidates *best, int32_t role, int32_t joint, int32_t rank) {
    const surveyed_joint *seen = &body->joints[joint];
    bool below = best->scores[role] && hangs_from(body, joint, best->joints[role]);
    int32_t score = 2 * rank + (seen->own > 0 && !below) + 8 * (seen->carried > 0);
    words name = flinch_words_read(body->names[joint]);
    score +=
        16 * (!body->sample_count && flinch_words_have(&name, "def deform ")); /* with no skin to go by */
    if (score > best->scores[role]) {
        best->scores[role] = score;
        best->joints[role] = joint;
    }
}

void flinch_roles_by_name(const survey *body, role_map *roles) {
    candidates best = {{0}, {0}};
    for (int32_t j = 0; j < body->joint_count; j++) {
        words name = read_joint_name(body->names[j]);
        int32_t found = find_naming(&name);
        if (found == FLINCH_NONE || flinch_name_is_helper(body->names[j]) ||
            flinch_words_have(&name, "twist roll front "))
            continue;
        /* A control is often named for the part that it steers. */
        if (namings[found].role == FLINCH_ROLE_HEAD && body->sample_count && body->joints[j].carried == 0)
            continue;
        int32_t role = (int32_t)namings[found].role + (name.side == FLINCH_SIDE_RIGHT ? LIMB_ROLES : 0);
        bool under_thigh = found == PLAIN_LEG && best.scores[role] && hangs_from(body, j, best.joints[role]);
        if (under_thigh)
            consider(body, &best, role + 1, j, 1);
        else
            consider(body, &best, role, j, namings[found].rank);
    }
    for (int32_t role = 0; role < FLINCH_ROLE_COUNT; role++)
        if (best.scores[role])
            role_offer(roles, role, best.joints[role], FLINCH_ROLE_SOURCE_NAME, NAME_CONFIDENCE);
}

bool flinch_name_suits_torso_role(const char *name, flinch_role role) {
    static const char *const phrases[] = {[FLINCH_ROLE_PELVIS] = "pelvis hips hip ",
                                          [FLINCH_ROLE_SPINE] = "spine abdomen waist ",
                                          [FLINCH_ROLE_CHEST] = "chest spine torso ",
                                          [FLINCH_ROLE_NECK] = "neck "};
    words read = flinch_words_read(name);
    return flinch_words_have(&read, phrases[role]);
}
