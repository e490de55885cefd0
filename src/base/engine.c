#include "flinch/engine.h"

#include "base/error.h"
#include "base/maths.h"

flinch_engine_def flinch_default_engine_def(void) {
    return flinch_default_engine_def_for(FLINCH_UP_Y);
}

flinch_engine_def flinch_default_engine_def_for(flinch_up_axis up) {
    bool z_up = up == FLINCH_UP_Z;
    return (flinch_engine_def){.gravity = z_up ? v3(0, 0, -9.81f) : v3(0, -9.81f, 0),
                               .ground = true,
                               .ground_normal = z_up ? v3(0, 0, 1) : v3(0, 1, 0),
                               .friction = 0.8f,
                               .max_bodies = 4096,
                               .max_boxes = 256};
}

flinch_shape_def flinch_default_shape_def(flinch_shape_kind kind) {
    return (flinch_shape_def){.kind = kind};
}

flinch_object_def flinch_default_object_def(uint32_t shape) {
    return (flinch_object_def){.shape = shape, .rotation = quat_identity(), .layers = 1};
}

static flinch_status check_count(const char *name, int32_t count, int32_t low, int32_t high,
                                 flinch_error *error) {
    if (count < low || count > high)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "%s is %d; it must be from %d to %d", name, count, low, high);
    return FLINCH_OK;
}

flinch_status flinch_engine_def_check(const flinch_engine_def *def, flinch_error *error) {
    const flinch_engine_def defaults = flinch_default_engine_def();
    def = def ? def : &defaults;
    const char *broken = !v3_finite(def->gravity)         ? "gravity"
                         : !dv3_finite(def->origin)       ? "origin"
                         : !v3_finite(def->ground_normal) ? "ground_normal"
                         : !dv3_finite(def->ground_point) ? "ground_point"
                         : !isfinite(def->friction)       ? "friction"
                                                          : NULL;
    if (broken)
        return FAIL(error, FLINCH_NOT_FINITE, "%s is not finite", broken);
    if (def->ground && v3_length(def->ground_normal) < 1e-6f)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "ground_normal has no direction");
    if (def->ground && v3_length(def->gravity) > 0 && v3_dot(def->ground_normal, def->gravity) >= 0)
        return FAIL(error, FLINCH_BAD_ARGUMENT,
                    "ground_normal does not face against gravity, so nothing could lie on the ground; see "
                    "flinch_default_engine_def_for");
    if (def->friction < 0)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "friction is %g; it cannot be negative",
                    (double)def->friction);
    TRY(check_count("max_bodies", def->max_bodies, 1, 1 << 18, error));
    TRY(check_count("max_boxes", def->max_boxes, 0, 65535, error));
    return check_count("max_contacts", def->max_contacts, 0, 1 << 20, error);
}
