#include "conformance/conformance.h"
#include "flinch/jolt.h"

int main(void) {
    return run_conformance(flinch_jolt_create) != 0;
}
