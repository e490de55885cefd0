/* Which get-up suits a lying body, and how to turn it so that it lies as the body does. */
#ifndef FLINCH_BEHAVIOUR_GET_UP_CHOICE_H
#define FLINCH_BEHAVIOUR_GET_UP_CHOICE_H

#include "flinch/pose.h"
#include "ragdoll/body_pose.h"
#include "scenery/standing_spot.h"

#define GET_UP_DONE "get_up_done"

typedef struct get_up_query {
    const flinch_rig *rig;
    const body_pose *lying; /* on level ground through the origin */
    flinch_facing facing;
    bool may_join_late; /* a body that is propped up may skip the start of a clip */
    bool has_crawled;   /* so it is propped up */
    flinch_pose *scratch_pose;
    mat3x4 *scratch_joints;
} get_up_query;

typedef struct get_up_choice {
    int32_t montage;    /* FLINCH_NONE: blend back to the base pose */
    double start;       /* a body that is already sitting joins the clip late */
    double standing;    /* the position at which the get-up is done */
    float yaw;          /* turns model space so that the clip lies as the body does */
    body_pose first;    /* the clip's pose at `start`, its root motion taken out */
    vec3 anchor, place; /* a point of `first`, and where by the lying body it goes once that has rolled */
    vec3 roll;          /* the turn of the root body from lying to `first`, in its own frame */
    float rolled;       /* the angle of that about the body's length */
    bool crawls, backward;
    vec3 travel;                      /* of the root, from `start` to `standing` */
    vec3 head_path[HEAD_PATH_POINTS]; /* in the clip's second half, from where the root ends */
} get_up_choice;

/* False if the rig has no get-up clip, or a creature lies the wrong way for any. */
bool flinch_get_up_choose_clip(const get_up_query *query, get_up_choice *choice);
/* False if the rig has no crawl. */
bool flinch_get_up_choose_crawl(const get_up_query *query, get_up_choice *choice);
/* Rising with no clip to the `standing` pose; a creature that `crouches` goes by way of its belly. */
get_up_choice flinch_get_up_choose_pose(const get_up_query *query, const flinch_pose *standing,
                                        bool crouches);

/* ---- get_up_fit.c ---- */

/* The yaw that brings `clip` nearest to `lying`. Returns how unlike they are then. */
float flinch_get_up_fit_yaw(const flinch_rig *rig, const body_pose *clip, const body_pose *lying, float *yaw);
/* Given the choice's first pose and yaw: its anchor, its place and its roll. */
void flinch_get_up_fit_roll(const flinch_rig *rig, const body_pose *lying, get_up_choice *choice);
/* Whether a humanoid sits or kneels, and does not lie. */
bool flinch_is_propped_up(const flinch_rig *rig, const body_pose *pose);

/* Which way up a torso lies whose forward axis has this much of up in it, given the last answer. */
flinch_facing flinch_lying_facing(flinch_facing last, float forward_up);

#endif
