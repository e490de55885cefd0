/* The built-in mannequin: 1.8 m tall, Y up, facing +Z, with 65 joints and one watertight skin.
 * It has no clips of its own; its rig makes them. Link flinch_mannequin. */
#ifndef FLINCH_APP_MANNEQUIN_H
#define FLINCH_APP_MANNEQUIN_H

#include "flinch/model.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum flinch_mannequin_density {
    FLINCH_MANNEQUIN_FINE = 0,  /* over 15,000 vertices: dense enough to show a dent's ring */
    FLINCH_MANNEQUIN_COARSE = 1 /* about 2,000, made in milliseconds */
} flinch_mannequin_density;

/* Fails only for lack of memory. */
flinch_status flinch_mannequin_create(flinch_mannequin_density density, flinch_model **model,
                                      flinch_error *error);
/* NULL is allowed. */
void flinch_mannequin_destroy(flinch_model *model);

#ifdef __cplusplus
}
#endif
#endif
