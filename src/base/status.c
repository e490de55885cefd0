#include "flinch/base.h"

#define DIGITS(number) #number
#define VERSION_TEXT(major, minor, patch) DIGITS(major) "." DIGITS(minor) "." DIGITS(patch)

const char *flinch_version(void) {
    return VERSION_TEXT(FLINCH_VERSION_MAJOR, FLINCH_VERSION_MINOR, FLINCH_VERSION_PATCH);
}

const char *flinch_status_name(flinch_status status) {
    switch (status) {
    case FLINCH_OK:
        return "ok";
    case FLINCH_BAD_ARGUMENT:
        return "bad_argument";
    case FLINCH_OUT_OF_MEMORY:
        return "out_of_memory";
    case FLINCH_NOT_FINITE:
        return "not_finite";
    case FLINCH_OUT_OF_RANGE:
        return "out_of_range";
    case FLINCH_OVER_LIMIT:
        return "over_limit";
    case FLINCH_STALE_ID:
        return "stale_id";
    case FLINCH_IN_USE:
        return "in_use";
    case FLINCH_WRONG_STATE:
        return "wrong_state";
    case FLINCH_UNSUPPORTED:
        return "unsupported";
    case FLINCH_UNKNOWN_JOINT:
        return "unknown_joint";
    case FLINCH_UNKNOWN_CLIP:
        return "unknown_clip";
    case FLINCH_UNKNOWN_REGION:
        return "unknown_region";
    case FLINCH_BAD_ASSET:
        return "bad_asset";
    case FLINCH_BAD_FILE:
        return "bad_file";
    case FLINCH_CANNOT_READ:
        return "cannot_read";
    case FLINCH_CANNOT_WRITE:
        return "cannot_write";
    case FLINCH_NO_MONTAGE:
        return "no_montage";
    case FLINCH_UNKNOWN_SECTION:
        return "unknown_section";
    case FLINCH_UNKNOWN_NOTIFY:
        return "unknown_notify";
    case FLINCH_BAD_RATE:
        return "bad_rate";
    case FLINCH_NOT_ACTIVE:
        return "not_active";
    case FLINCH_QUEUE_FULL:
        return "queue_full";
    case FLINCH_NOT_PULSE:
        return "not_pulse";
    case FLINCH_NO_MESH:
        return "no_mesh";
    case FLINCH_BAD_MAGNITUDE:
        return "bad_magnitude";
    case FLINCH_BAD_RESPONSE:
        return "bad_response";
    case FLINCH_BAD_POINT:
        return "bad_point";
    case FLINCH_BAD_NORMAL:
        return "bad_normal";
    case FLINCH_ZERO_RADIUS:
        return "zero_radius";
    case FLINCH_OUT_OF_REACH:
        return "out_of_reach";
    case FLINCH_INVALID_SHAPE:
        return "invalid_shape";
    case FLINCH_SLOTS_FULL:
        return "slots_full";
    case FLINCH_NO_BODIES:
        return "no_bodies";
    case FLINCH_DEGENERATE_BODY:
        return "degenerate_body";
    case FLINCH_BAD_SCALE:
        return "bad_scale";
    case FLINCH_PHYSICS_FULL:
        return "physics_full";
    case FLINCH_BAD_SNAPSHOT:
        return "bad_snapshot";
    case FLINCH_WRONG_RIG:
        return "wrong_rig";
    }
    return "unknown_status";
}
