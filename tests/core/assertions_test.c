/* The core that the tests link checks its invariants, even in a release build. */
#include "pose/pose.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef __wasi__ /* which has no signals: there, CTest looks for the assertion's message */
#include <signal.h>

static void pass(int number) {
    _Exit(number == SIGABRT ? EXIT_SUCCESS : EXIT_FAILURE);
}
#endif

int main(void) {
    static flinch_pose no_joints;
#ifndef __wasi__
    if (signal(SIGABRT, pass) == SIG_ERR)
        return EXIT_FAILURE;
#endif
    puts("An assertion must fail now.");
    flinch_pose_format(&no_joints, 0, CPU_SCALAR); /* harmless if unchecked */
    puts("None did: the core was built with NDEBUG.");
    return EXIT_FAILURE;
}
