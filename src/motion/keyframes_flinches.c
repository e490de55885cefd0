/* The flinches: each is one recoil from the stance, which snaps out and eases back, the head and hands last.
 */
#include "motion/keyframes.h"

/* How far each value of the stance has moved at the recoil's height. */
typedef struct recoil {
    vec3 hips, pelvis, chest, head, hands[2];
} recoil;

// clang-format off
static const recoil recoils[3][3] = {
    { /* from the front: the head snaps back; the body folds round the blow; the hips are knocked back */
        {{0, -0.008f, -0.012f}, {-2, 0, 0},  {-11, 4, 0}, {-20, 9, 3}, {{0.03f, 0.08f, 0.09f}, {0.03f, 0.06f, 0.06f}}},
        {{0, -0.02f, -0.04f},   {-2, 0, 0},  {19, -4, 0}, {6, 0, 0},   {{0, 0.13f, 0.2f}, {0, 0.1f, 0.18f}}},
        {{0, -0.045f, -0.065f}, {13, 5, 0},  {3, -3, 0},  {-3, 0, 0},  {{0.06f, 0.06f, 0.15f}, {0.06f, 0.05f, 0.12f}}}},
    { /* from behind: the head ducks; the back arches; the knees buckle */
        {{0, -0.015f, 0.008f},  {2, 0, 0},   {11, -3, 0}, {21, -6, 0}, {{0.04f, 0.09f, 0.13f}, {0.04f, 0.07f, 0.11f}}},
        {{0, -0.012f, 0.045f},  {4, 0, 0},   {-17, 4, 0}, {-8, 0, 0},  {{0.08f, 0.07f, -0.13f}, {0.08f, 0.06f, -0.15f}}},
        {{0, -0.06f, 0.06f},    {-8, -4, 0}, {2, 3, 0},   {9, 0, 0},   {{0.09f, 0.07f, 0.03f}, {0.09f, 0.06f, 0}}}},
    { /* from the left: the head whips round; the ribs cave and the elbow covers them; the near knee gives */
        {{-0.012f, -0.008f, 0}, {0, -2, -1}, {2, -8, -9}, {3, -22, -14}, {{0.03f, 0.1f, 0.13f}, {0.02f, 0.04f, 0.04f}}},
        {{-0.045f, -0.018f, 0}, {0, 3, -3},  {6, 7, 16},  {3, 4, 3},   {{0.02f, 0.14f, 0.17f}, {0.04f, 0.06f, 0.06f}}},
        {{-0.06f, -0.04f, 0},   {4, -7, 8},  {3, 5, -1},  {5, 6, -4},  {{0.15f, 0.08f, 0.07f}, {0.04f, 0.05f, 0.07f}}}},
};
// clang-format on

/* How much of the recoil each part shows. */
static const struct {
    float time, trunk, head, hands;
} beats[] = {{0, 0, 0, 0},
             {0.033f, 0.24f, 0.14f, 0.1f},
             {0.067f, 0.72f, 0.56f, 0.45f},
             {0.11f, 1, 0.94f, 0.88f},
             {0.16f, 0.88f, 1, 1},
             {0.28f, 0.26f, 0.32f, 0.4f},
             {RECOIL_TIME, 0, 0, 0}};

void flinch_keyframes_flinch(flinch_side side, flinch_height height, keyframes *flinch) {
    const recoil *r =
        &recoils[min_i((int32_t)side, FLINCH_SIDE_LEFT) - FLINCH_SIDE_FRONT][height - FLINCH_HEIGHT_HIGH];
    const trunk_key trunk = STANCE_TRUNK(0, 0, 0);
    const hand_key hand = STANCE_HAND(0);
    *flinch = (keyframes){.feet = {{STANCE_FOOT(0, 0, 0)}, {STANCE_FOOT(0, 0, 0)}}};
    for (int32_t i = 0; i < COUNT_OF(beats); i++) {
        float share = beats[i].trunk;
        flinch->trunk[i] = (trunk_key){
            beats[i].time, v3_along(trunk.hips, r->hips, share), v3_along(trunk.pelvis, r->pelvis, share),
            v3_along(trunk.chest, r->chest, share), v3_along(trunk.head, r->head, beats[i].head)};
        for (int32_t arm = LEFT; arm <= RIGHT; arm++)
            flinch->hands[arm][i] = (hand_key){
                beats[i].time, HAND_FREE, v3_along(hand.place, r->hands[arm], beats[i].hands), 0, hand.splay};
    }
}
