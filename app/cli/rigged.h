/* The rigged model that a command's operand, --profile and --clips-from name. */
#ifndef FLINCH_APP_RIGGED_H
#define FLINCH_APP_RIGGED_H

#include "cli/command.h"
#include "scene/model_file.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RIGGED_PROFILE_OPTION                                                                                \
    { "profile", "FILE", "apply this profile" }
#define RIGGED_CLIPS_OPTION                                                                                  \
    { "clips-from", "FILE", "add the clips of another file; may be repeated" }

typedef struct rigged {
    const char *name; /* the operand, or "mannequin" if there is none */
    model_file file;
    flinch_profile *profile; /* or NULL */
    flinch_rig *rig;
    float lift; /* how far the model was moved up */
} rigged;

/* Call rigged_free afterwards, whatever the result. */
flinch_status rigged_load(const cli_arguments *arguments, rigged *loaded, flinch_error *error);
/* The same, but a model that was not made to stand at its origin is raised or lowered to, unless it is
 * cooked. */
flinch_status rigged_load_standing(const cli_arguments *arguments, rigged *loaded, flinch_error *error);
/* For models/hero.glb, "hero" and then `ending`. */
void rigged_name_output(const rigged *loaded, const char *ending, char *path, size_t size);
void rigged_free(rigged *loaded);

#ifdef __cplusplus
}
#endif
#endif
