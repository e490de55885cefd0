/* Hits: one call that dents the skin, plays a reaction and moves the bodies. And the queries that find one.
 * Points, directions and distances are in world space. */
#ifndef FLINCH_HIT_H
#define FLINCH_HIT_H

#include "flinch/character.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Give a direction, an impulse, and a point or a joint or both. */
typedef struct flinch_hit_def {
    /** On or near the skin. Left out, it is where a ray along `direction` toward `joint` lands, else the skin
     * nearest to that joint. */
    flinch_dvec3 point;
    flinch_vec3 direction; /**< the way that the blow travels, of any length but 0 */
    float impulse;         /**< in N s, above 0 */
    /** Outward. With it, `point` and `joint`, as a query gives them, the skin is not searched again. */
    flinch_vec3 normal;
    int32_t joint;        /**< default FLINCH_NONE: the one that owns the skin at `point` */
    int32_t montage;      /**< played in place of the rig's reaction; default FLINCH_NONE */
    flinch_tier tier;     /**< forces it, even over `max_tier`; default NONE: by impulse per kilogram */
    flinch_tier max_tier; /**< FLINCH to KNOCK_DOWN, the default; also caps how it adds up */
    float hit_stop;       /**< freezes this character for so many real seconds; default 0 */
    bool dent, animation, physics; /**< the three systems; default true */
    uint64_t tag;                  /**< yours; it comes back in the hit's event */
    float radius;                  /**< of what struck, for the dent's width; default 0: the region's own */
    uint64_t reserved[7];
} flinch_hit_def;

typedef struct flinch_push_def {
    flinch_vec3 velocity;       /**< added to the whole body's */
    flinch_tier tier, max_tier; /**< as a hit's */
    uint64_t reserved[6];
} flinch_push_def;

typedef struct flinch_hit_result {
    flinch_tier tier;
    int32_t joint;
    int32_t region; /**< or FLINCH_NONE */
    flinch_dvec3 point;
    flinch_vec3 normal;
    flinch_instance instance; /**< of the montage that it played, or 0 */
    bool dented;
    /** It wanted bodies and had none. A knock-down lacks them only in a rig that has none, or without memory,
     * and `tier` is then a stagger. */
    bool no_bodies;
    uint64_t reserved[4];
} flinch_hit_result;

typedef struct flinch_blast_def {
    flinch_dvec3 center;
    float radius;
    float impulse; /**< on a character at the centre; it falls to 0 at `radius` */
    float lift;    /**< tilts each blow upward: 0 not at all, 1 by 45 degrees; default 0.4 */
    bool occluded; /**< scenery shields; default true */
    flinch_tier max_tier;
    flinch_character_id ignore; /**< the caster, say */
    uint64_t
        tag; /**< yours; it comes back in each hit's event, with the impulse that reached that character */
    uint32_t mask; /**< only characters in one of these layers; 0, the default, is any */
    uint64_t reserved[3];
} flinch_blast_def;

/** A capsule that moves in a straight line. With no `axis` it is a sphere, and with no `radius` as well, a
 * ray. */
typedef struct flinch_cast_def {
    flinch_dvec3 origin; /**< the centre of one end */
    flinch_vec3 motion;
    flinch_vec3 axis; /**< from `origin` to the other end's centre */
    float radius;
    flinch_character_id only;   /**< if not zero, no other character is tried */
    flinch_character_id ignore; /**< the attacker, say */
    uint32_t mask;              /**< only characters in one of these layers; 0, the default, is any */
    /** Unless it is zero, `axis` swings round to this meanwhile, by the shorter way: a blade between two
     * frames, with `origin` at its hilt. */
    flinch_vec3 end_axis;
    uint64_t reserved[2];
} flinch_cast_def;

typedef struct flinch_cast_result {
    bool found; /**< if false, the rest says nothing */
    flinch_character_id character;
    uint64_t user_data;
    float fraction; /**< of `motion` */
    flinch_dvec3 point;
    flinch_vec3 normal; /**< outward, of unit length */
    int32_t joint;
    int32_t region;        /**< or FLINCH_NONE */
    flinch_vec3 direction; /**< the way that the part which touched was going; of unit length, or zero */
    uint64_t reserved[3];
} flinch_cast_result;

FLINCH_API flinch_hit_def flinch_default_hit_def(void);
/** `result` may be NULL. Hits add up and wear off, except one that only dents. A body that is down or dead
 * takes the dent and the impulse, and no montage; one that is rising flinches, or is knocked down again. */
FLINCH_API flinch_status flinch_hit(flinch_world *world, flinch_character_id id, const flinch_hit_def *def,
                                    flinch_hit_result *result);

FLINCH_API flinch_push_def flinch_default_push_def(void);
/** A shove, a gust or a jolt: it adds up with hits and has their tiers, but no contact, so no dent, flinch or
 * hit event. `tier` may be NULL; a velocity of zero does nothing, and gives FLINCH_TIER_NONE. */
FLINCH_API flinch_status flinch_push(flinch_world *world, flinch_character_id id, const flinch_push_def *def,
                                     flinch_tier *tier);

/** Freezes one character for so many real seconds. Its bodies keep their velocities, impulses wait, and its
 * dents' attacks run on. */
FLINCH_API flinch_status flinch_hit_stop(flinch_world *world, flinch_character_id id, float seconds);

FLINCH_API flinch_blast_def flinch_default_blast_def(void);
/** Hits every character in reach, away from the centre, and counts them. `count` may be NULL. */
FLINCH_API flinch_status flinch_blast(flinch_world *world, const flinch_blast_def *def, int32_t *count);

FLINCH_API flinch_cast_def flinch_default_cast_def(flinch_dvec3 origin, flinch_vec3 motion);
/** Finds the first skin that the shape touches, as last shown. A character with no mesh is tried by its
 * bodies' capsules. Scenery is not tried. */
FLINCH_API flinch_status flinch_cast(flinch_world *world, const flinch_cast_def *def,
                                     flinch_cast_result *result);
/** The first touch on each character along the way, in order. Past `capacity`, the later ones are left out.
 */
FLINCH_API flinch_status flinch_cast_all(flinch_world *world, const flinch_cast_def *def,
                                         flinch_cast_result *results, int32_t capacity, int32_t *count);

#ifdef __cplusplus
}
#endif
#endif
