#include "dent/settings.h"
#include "base/error.h"
#include "base/memory.h"
#include "dent/shape.h"

#include <float.h>

#define LEAST_EFFECT_RADIUS 1e-6f

typedef struct setting_field {
    size_t offset;
    flinch_dent_setting about;
} setting_field;

#define SETTING(field, ...)                                                                                  \
    {                                                                                                        \
        offsetof(flinch_dent_settings, field), {                                                             \
            .key = #field, __VA_ARGS__                                                                       \
        }                                                                                                    \
    }
#define RANGE(least, most, start) .low = (least), .high = (most), .initial = (start)

static const setting_field fields[] = {
    SETTING(impact, RANGE(0, 5, 1), .simple = true, .help = "Deepens the dent and raises the ring"),
    SETTING(reach, RANGE(0, 5, 1), .simple = true, .help = "Scales the whole shape"),
    SETTING(focus, RANGE(0, 5, 1), .simple = true, .help = "Narrows the dent and sharpens both slopes"),
    SETTING(rebound, RANGE(0, 5, 1), .simple = true, .help = "Trades the dent's depth for the ring's height"),
    SETTING(effect_radius, RANGE(0.05f, 2, 0.55f), .help = "The shape's radius, times the region's"),
    SETTING(dent_radius, RANGE(0.05f, 1, 0.45f), .help = "The dent's radius, times the effect radius"),
    SETTING(ring_start, RANGE(0, 1, 0.35f), .help = "The ring's inner edge, times the effect radius"),
    SETTING(ring_end, RANGE(0.05f, 1, 1), .help = "The ring's outer edge, times the effect radius"),
    SETTING(normal_depth, RANGE(0.05f, 2, 0.75f),
            .help = "How far the shape reaches into the body, times the effect radius"),
    SETTING(max_dent_depth, RANGE(0, 0.5f, 0.15f), .help = "The dent's depth, times the effect radius"),
    SETTING(max_ring_height, RANGE(0, 0.5f, 0.1f), .help = "The ring's height, times the effect radius"),
    SETTING(dent_falloff, RANGE(0.25f, 8, 1.5f), .help = "Higher makes the dent more pointed"),
    SETTING(ring_falloff, RANGE(0.25f, 8, 1.25f), .help = "Higher makes the ring thinner"),
    SETTING(max_contacts, RANGE(1, FLINCH_MAX_REGION_CONTACTS, FLINCH_MAX_REGION_CONTACTS), .whole = true,
            .help = "How many contacts the region holds at once"),
};

const flinch_dent_setting *flinch_dent_setting_at(int32_t index) {
    return index >= 0 && index < COUNT_OF(fields) ? &fields[index].about : NULL;
}

float flinch_dent_setting_get(const flinch_dent_settings *settings, int32_t index) {
    if (!settings || !flinch_dent_setting_at(index))
        return NAN;
    const void *field = (const char *)settings + fields[index].offset;
    return fields[index].about.whole ? (float)*(const int32_t *)field : *(const float *)field;
}

static flinch_status check_setting(const flinch_dent_setting *about, float value, flinch_error *error) {
    if (value >= about->low && value <= about->high && (!about->whole || value == floorf(value)))
        return FLINCH_OK;
    return FAIL(error, FLINCH_OUT_OF_RANGE, "%s is %.7g, and must be %sfrom %g to %g", about->key,
                (double)value, about->whole ? "a whole number " : "", (double)about->low,
                (double)about->high);
}

flinch_status flinch_dent_setting_set(flinch_dent_settings *settings, int32_t index, float value,
                                      flinch_error *error) {
    if (!settings || !flinch_dent_setting_at(index))
        return FAIL(error, FLINCH_BAD_ARGUMENT, "there is no dent setting %d to set", index);
    TRY(check_setting(&fields[index].about, value, error));
    void *field = (char *)settings + fields[index].offset;
    if (fields[index].about.whole)
        *(int32_t *)field = (int32_t)value;
    else
        *(float *)field = value;
    return FLINCH_OK;
}

flinch_dent_settings flinch_default_dent_settings(void) {
    flinch_dent_settings settings = {.composition = FLINCH_COMPOSITION_RESKINNING, .enabled = true};
    for (int32_t i = 0; i < COUNT_OF(fields); i++)
        assert_ok(flinch_dent_setting_set(&settings, i, fields[i].about.initial, NULL));
    return settings;
}

flinch_status flinch_dent_check_settings(const flinch_dent_settings *settings, flinch_error *error) {
    for (int32_t i = 0; i < COUNT_OF(fields); i++)
        TRY(check_setting(&fields[i].about, flinch_dent_setting_get(settings, i), error));
    if (settings->composition != FLINCH_COMPOSITION_RESKINNING &&
        settings->composition != FLINCH_COMPOSITION_ADDITIVE)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "composition must be reskinning or additive");
    return FLINCH_OK;
}

flinch_dent_response flinch_default_dent_response(void) {
    return (flinch_dent_response){.dent_strength = 1,
                                  .ring_strength = 1,
                                  .radius_scale = 1,
                                  .attack = 0.04f,
                                  .hold = 0.03f,
                                  .release = 0.25f};
}

static flinch_status check_factor(const char *key, float value, float low, flinch_error *error) {
    if (value >= low && value <= 2)
        return FLINCH_OK;
    return FAIL(error, FLINCH_BAD_RESPONSE, "%s is %.7g, and must be from %g to 2", key, (double)value,
                (double)low);
}

static flinch_status check_time(const char *key, float value, flinch_error *error) {
    if (value >= 0 && value <= FLT_MAX)
        return FLINCH_OK;
    return FAIL(error, FLINCH_BAD_RESPONSE, "%s is %g, and must be 0 or more, and finite", key,
                (double)value);
}

flinch_status flinch_dent_check_response(const flinch_dent_response *response, flinch_error *error) {
    TRY(check_factor("dent_strength", response->dent_strength, 0, error));
    TRY(check_factor("ring_strength", response->ring_strength, 0, error));
    TRY(check_factor("radius_scale", response->radius_scale, 0.25f, error));
    TRY(check_time("attack", response->attack, error));
    TRY(check_time("hold", response->hold, error));
    return check_time("release", response->release, error);
}

/* The floor keeps a dial at 0 finite. */
static float inverse_dial(float dial) {
    return 1 / max_f(dial, 0.2f);
}

static float dent_fraction(const flinch_dent_settings *settings) {
    return settings->dent_radius * sqrtf(inverse_dial(settings->focus));
}

flinch_status flinch_dent_check_radius(float effect_radius, flinch_error *error) {
    if (effect_radius >= LEAST_EFFECT_RADIUS)
        return FLINCH_OK;
    return FAIL(error, FLINCH_ZERO_RADIUS,
                "the effect radius is next to 0: reach is, or the region has no skin");
}

flinch_status flinch_dent_check_shape(const flinch_dent_settings *settings, flinch_error *error) {
    if (dent_fraction(settings) > 1 + FLT_EPSILON)
        return FAIL(error, FLINCH_INVALID_SHAPE, "dent_radius %g at focus %g is wider than the effect radius",
                    (double)settings->dent_radius, (double)settings->focus);
    if (settings->ring_end <= settings->ring_start)
        return FAIL(error, FLINCH_INVALID_SHAPE, "ring_end %g is not past ring_start %g",
                    (double)settings->ring_end, (double)settings->ring_start);
    return FLINCH_OK;
}

flinch_dent_shape flinch_dent_resolve(const flinch_dent_settings *settings,
                                      const flinch_dent_response *response, float radius) {
    float effect = effect_radius_of(settings, response, radius), push = effect * settings->impact;
    return (flinch_dent_shape){
        .inverse_dent_radius = 1 / (effect * dent_fraction(settings)),
        .inverse_slab_depth = 1 / (effect * settings->normal_depth),
        .ring_middle = effect * (settings->ring_start + settings->ring_end) / 2,
        .inverse_ring_half_width = 2 / (effect * (settings->ring_end - settings->ring_start)),
        .dent_falloff = settings->dent_falloff * settings->focus,
        .ring_falloff = settings->ring_falloff * settings->focus,
        .depth = push * settings->max_dent_depth * inverse_dial(settings->rebound) * response->dent_strength,
        .height = push * settings->max_ring_height * settings->rebound * response->ring_strength};
}

flinch_status flinch_dent_cross_section(const flinch_dent_settings *settings,
                                        const flinch_dent_response *response, float radius, float *heights,
                                        int32_t count, float *effect_radius) {
    if (!settings || !heights || count < 2 || !isfinite(radius))
        return FLINCH_BAD_ARGUMENT;
    flinch_dent_response played = response ? *response : flinch_default_dent_response();
    float effect = effect_radius_of(settings, &played, radius);
    TRY(flinch_dent_check_settings(settings, NULL));
    TRY(flinch_dent_check_response(&played, NULL));
    TRY(flinch_dent_check_radius(effect, NULL));
    TRY(flinch_dent_check_shape(settings, NULL));
    flinch_dent_shape shape = flinch_dent_resolve(settings, &played, radius);
    for (int32_t i = 0; i < count; i++)
        heights[i] = shape_profile(&shape, effect * (float)i / (float)(count - 1)).value;
    if (effect_radius)
        *effect_radius = effect;
    return FLINCH_OK;
}
