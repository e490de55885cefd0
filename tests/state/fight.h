/* A seeded brawl that uses every kind of command, and a hash of all that a game can see of it. */
#ifndef FLINCH_TESTS_FIGHT_H
#define FLINCH_TESTS_FIGHT_H

#include "places.h"

#define FIGHTERS 12

/* The game's side of it. A copy goes back in time with the world. */
typedef struct fight {
    stage *on;
    const flinch_rig *rigs[2];
    flinch_character_id fighters[FIGHTERS];
    uint64_t seed;
    int32_t chosen;      /* who had the last command, if there was one */
    uint64_t answers;    /* a hash of what the commands have returned */
    uint32_t kinds_seen; /* a bit for each kind of event */
    bool fixed_cast;     /* no one is made or destroyed */
} fight;

/* A pool that is too small for everyone, and a branching callback. */
stage_def fight_stage(void);
/* Half of the fighters are of `second_rig`, unless that is NULL. */
fight fight_begin(const stage_def *def, const flinch_rig *second_rig, uint64_t seed);
/* Gives the next frame's commands, and returns its uneven step. */
double fight_command(fight *game);
uint64_t fight_hash(fight *game);
/* Commands, updates and hashes. */
uint64_t fight_frame(fight *game);
/* Fails unless there have been hits, montages, falls and get-ups. */
void check_eventful(const fight *game);

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* A model with the skeleton and mesh of `rig`, built again on other kernels. */
flinch_model model_like(const flinch_rig *rig, flinch_simd simd);
void model_like_destroy(const flinch_model *model);
/* The rig, with no bodies on its hands. */
flinch_rig *rig_without_hands(const flinch_rig *rig);

#endif
