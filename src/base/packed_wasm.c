/* The one copy of each function that packed.h lists. */
#define PACKED_DEFINITIONS
#include "base/maths.h"
