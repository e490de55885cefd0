/* A small person with something in every part of the cooked format. The fixture is its cooked file. */
#ifndef FLINCH_TESTS_COOKED_SAMPLE_H
#define FLINCH_TESTS_COOKED_SAMPLE_H

#include "cooked.h"
#include "figures.h"

typedef struct cooked_sample {
    figure body; /* with its rig */
    flinch_profile profile;
    flinch_mesh *mesh; /* the figure's, with tangents, texture coordinates and colours */
} cooked_sample;

void cooked_sample_make(cooked_sample *made);
void cooked_sample_free(cooked_sample *made);
cooked_file cook(const flinch_model *model, const flinch_profile *profile);
/* Fails the test if it is refused. It borrows the file. */
flinch_model *load_cooked(cooked_file file);

#endif
