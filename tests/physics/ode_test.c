#include "conformance/conformance.h"
#include "flinch/ode.h"

int main(void) {
    return run_conformance(flinch_ode_create) != 0;
}
