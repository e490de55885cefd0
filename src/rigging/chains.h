/* A rig's table of limbs, each a chain of joints, and what follows from it for a creature. */
#ifndef FLINCH_RIGGING_CHAINS_H
#define FLINCH_RIGGING_CHAINS_H

#include "rigging/rig.h"
#include "rigging/survey.h"

/* A joint with all that hangs from it, but for props and helpers. */
typedef struct branch {
    bool is_flesh;
    bool grounded; /* it reaches the floor */
    int32_t next;  /* the child that leads to its tip, or FLINCH_NONE */
    int32_t tip;   /* the end of its longest path; of one to the floor, if it is grounded */
    float reach;   /* along that path, to the end of the skin */
    float top;     /* the height over the floor of that path's highest joint */
    int32_t feet;  /* how many separate ways down to the floor it has */
} branch;

/* ---- limb_search.c ---- */

/* One for each joint, in the survey's scratch memory; NULL without any. */
branch *flinch_branches_measure(const survey *body);
/* Adds the limbs that shape and names suggest. Of a humanoid's, it finds only tails and wings. */
void flinch_limbs_search(flinch_rig *rig, const survey *body, const branch *branches);

/* ---- chains.c ---- */

/* For a rig that has its roles. Writes the limbs into its profile too. */
flinch_status flinch_chains_make(flinch_rig *rig, const survey *body, const flinch_profile *profile,
                                 flinch_error *error);
/* The limb that the joint is part of, or hangs from; else FLINCH_NONE. */
int32_t flinch_chain_of(const flinch_rig *rig, const survey *body, int32_t joint);

/* ---- creature.c ---- */

typedef struct leg_joints {
    int32_t bones[MAX_LEG_BONES], bone_count;
    int32_t foot; /* or FLINCH_NONE */
} leg_joints;

/* The joints at which a creature's leg bends. Any other limb has none. */
leg_joints flinch_leg_joints(const flinch_rig *rig, const survey *body, int32_t chain);
/* For a rig that has its bodies: a creature's legs and gait. */
void flinch_creature_measure(flinch_rig *rig, const survey *body);

#endif
