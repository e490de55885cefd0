/* Reads the names of joints and clips as words, however they are joined: "LeftUpLeg", "DEF-thigh.L". */
#ifndef FLINCH_RIGGING_WORDS_H
#define FLINCH_RIGGING_WORDS_H

#include "flinch/profile.h"

/* A name's words in lower case, each after one space, without digits or a namespace: " up leg". The words for
 * left and right are taken out. */
typedef struct words {
    char text[160];
    flinch_side side; /* LEFT, RIGHT or ANY */
} words;

words flinch_words_read(const char *name);

/* `phrases` is a list with a space after each entry. An entry has no spaces of its own, and matches a run of
 * whole words: "upleg" matches " up leg". */
bool flinch_words_have(const words *name, const char *phrases);
/* The length of the longest of the phrases with which the name ends; 0 if there is none. */
int32_t flinch_words_end_with(const words *name, const char *phrases);

/* A control, IK target or pole: no part of the body. */
bool flinch_name_is_helper(const char *name);
/* A prop, cloth or hair: skin that should not shape a body. */
bool flinch_name_is_accessory(const char *name);

#endif
