/* Short decimals for floats. Header-only, so that the app can use it too. */
#ifndef FLINCH_JSON_DECIMAL_H
#define FLINCH_JSON_DECIMAL_H

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* The shortest decimal that gives `value` back when it is multiplied by `unit`. */
static inline double shortest_for_float(float value, double unit) {
    for (int digits = 1; digits <= FLT_DECIMAL_DIG; digits++) {
        char text[32];
        (void)snprintf(text, sizeof text, "%.*g", digits, value / unit);
        if ((float)(strtod(text, NULL) * unit) == value)
            return strtod(text, NULL);
    }
    return value / unit;
}

#endif
