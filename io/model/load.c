#include "flinch/io.h"

flinch_load_def flinch_default_load_def(const char *path) {
    return (flinch_load_def){.file.path = path};
}
