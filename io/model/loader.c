#include "model/loader.h"

#define FREE_GROWTH ((uint64_t)64 << 20)

bool flinch_io_spend(loader *load, uint64_t size) {
    if (size > FREE_GROWTH + FLINCH_MAX_FILE_GROWTH * load->bytes_read - load->bytes_unpacked)
        return REFUSE(load, FLINCH_OVER_LIMIT,
                      "its data unpacks to more than the limit of %d times its size plus 64 MiB",
                      FLINCH_MAX_FILE_GROWTH);
    load->bytes_unpacked += size;
    return !failed(load);
}

void *flinch_io_take(loader *load, uint64_t count, size_t item_size, bool zeroed) {
    uint64_t size = count > UINT64_MAX / item_size ? UINT64_MAX : count * item_size;
    if (!flinch_io_spend(load, size))
        return NULL;
    void *memory = size == (size_t)size ? arena_take(&load->scratch, (size_t)size, 1, zeroed) : NULL;
    if (!memory)
        out_of_memory(load);
    return memory;
}
