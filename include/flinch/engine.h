/* Settings for a physics world that a bundled back end makes and owns: see jolt.h and ode.h. */
#ifndef FLINCH_ENGINE_H
#define FLINCH_ENGINE_H

#include "flinch/physics.h"

#ifdef __cplusplus
extern "C" {
#endif

/** In the world's axes and in metres, whatever the world's unit. */
typedef struct flinch_engine_def {
    flinch_vec3 gravity; /**< default (0, -9.81, 0) */
    /** Where the action is. A single-precision engine is accurate within about 2 km of it. */
    flinch_dvec3 origin;
    bool ground;               /**< a level or sloping plane, solid below; default true */
    flinch_vec3 ground_normal; /**< of any length; default (0, 1, 0) */
    flinch_dvec3 ground_point; /**< any point on the plane */
    float friction;            /**< of the ground, boxes and objects; default 0.8 */
    int32_t max_bodies;        /**< of all ragdolls together, 1 to 262,144; default 4,096 */
    int32_t max_boxes;         /**< with the other objects; 0 to 65,535; default 256 */
    /** Pairs of bodies that touch in one tick, up to 1,048,576; 0, the default, is four for each body.
     * Past it, a step gives FLINCH_PHYSICS_FULL. ODE has no such limit. */
    int32_t max_contacts;
    uint64_t reserved[8];
} flinch_engine_def;

/** For a Y-up world. */
FLINCH_API flinch_engine_def flinch_default_engine_def(void);
/** The same, with gravity and the ground set for this up axis. */
FLINCH_API flinch_engine_def flinch_default_engine_def_for(flinch_up_axis up);

/** Says what is wrong with `def`, if anything. Each back end's create function calls it. */
FLINCH_API flinch_status flinch_engine_def_check(const flinch_engine_def *def, flinch_error *error);

#ifdef __cplusplus
}
#endif
#endif
