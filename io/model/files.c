/* Getting bytes: from a path, from memory, or from a uri inside a file. */
#include "model/loader.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_read(loader *load) {
    char cause[128] = "";
    (void)strerror_r(errno, cause, sizeof cause);
    return REFUSE(load, FLINCH_CANNOT_READ, "%s", cause);
}

static bool count_read(loader *load, uint64_t size) {
    if (size > FLINCH_MAX_LOAD_BYTES - load->bytes_read)
        return REFUSE(load, FLINCH_OVER_LIMIT, "it is over the limit of %d MiB", FLINCH_MAX_LOAD_BYTES >> 20);
    load->bytes_read += size;
    return true;
}

static bool read_open_file(loader *load, int file, bytes *content) {
    struct stat about;
    if (fstat(file, &about) != 0)
        return cannot_read(load);
    if (!S_ISREG(about.st_mode))
        return REFUSE(load, FLINCH_CANNOT_READ, "it is a %s, not a file",
                      S_ISDIR(about.st_mode) ? "folder" : "device or pipe");
    uint8_t *data =
        count_read(load, (uint64_t)about.st_size) ? TAKE_UNSET(load, uint8_t, about.st_size) : NULL;
    if (!data)
        return false;
    size_t size = 0;
    while (size < (size_t)about.st_size) {
        ssize_t got = read(file, data + size, (size_t)about.st_size - size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return cannot_read(load);
        size += got > 0 ? (size_t)got : 0;
    }
    *content = (bytes){data, size};
    return true;
}

static bool read_path(loader *load, const char *path, bytes *content) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY); /* a pipe must not block */
    if (file < 0)
        return cannot_read(load);
    if (load->def->on_read)
        load->def->on_read(load->def->user, path);
    bool whole = read_open_file(load, file, content);
    close(file);
    return whole;
}

bool flinch_io_read_file(loader *load, const flinch_file *file, bytes *content) {
    load->path = file->path;
    if (file->bytes) {
        *content = (bytes){file->bytes, file->size};
        return count_read(load, file->size);
    }
    return file->path ? read_path(load, file->path, content)
                      : REFUSE(load, FLINCH_BAD_ARGUMENT, "a file needs a path or bytes");
}

/* Resolved paths are compared, so that neither dots nor links lead out. */
static bool read_confined(loader *load, const char *folder, const char *path, bytes *content) {
    char real_folder[PATH_MAX], real[PATH_MAX];
    if (!realpath(folder, real_folder))
        return REFUSE(load, FLINCH_BAD_ARGUMENT, "the asset folder \"%.200s\" cannot be opened", folder);
    if (!realpath(path, real))
        return cannot_read(load);
    size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    if (strncmp(real, real_folder, length) != 0 || (real[length] != '/' && real[length] != 0))
        return DAMAGED(load,
                       "it is outside the folder \"%.100s\". To allow a wider one, give the command "
                       "--asset-folder, or set flinch_load_def.folder",
                       folder);
    return read_path(load, real, content);
}

static bool read_beside(loader *load, const char *path, bytes *content) {
    const char *base = load->path ? load->path : load->def->folder;
    if (!base)
        return REFUSE(load, FLINCH_CANNOT_READ, "the model came from memory, with no folder to look in");
    const char *slash = strrchr(base, '/');
    int kept = !load->path ? (int)strlen(base) : slash ? max_i((int)(slash - base), 1) : 0;
    char own[PATH_MAX], whole[PATH_MAX];
    int own_length = snprintf(own, sizeof own, "%.*s", kept ? kept : 1, kept ? base : ".");
    bool absolute = path[0] == '/' || path[0] == '\\';
    int length = snprintf(whole, sizeof whole, "%s/%s", absolute ? "" : own, path + absolute);
    if (own_length < 0 || own_length >= PATH_MAX || length < 0 || length >= PATH_MAX)
        return REFUSE(load, FLINCH_CANNOT_READ, "the path is too long");
    for (char *c = whole + (absolute ? 0 : own_length); *c; c++) /* as exporters on Windows write them */
        if (*c == '\\')
            *c = '/';
    return read_confined(load, load->def->folder ? load->def->folder : own, whole, content);
}

bool flinch_io_read_relative(loader *load, const char *path, bytes *content) {
    if (read_beside(load, path, content))
        return true;
    error_write(&load->error, load->error.status, "cannot read \"%.150s\": %s", path, load->error.message);
    return false;
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

static bool decode_base64(loader *load, const char *text, bytes *content) {
    uint8_t *data = TAKE(load, uint8_t, strlen(text) / 4 * 3 + 3);
    if (!data)
        return false;
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (; *text && *text != '='; text++) {
        int digit = base64_digit(*text);
        if (digit < 0 && *text == ' ')
            continue;
        if (digit < 0)
            return DAMAGED(load, "a data uri is not base64");
        bits = (bits & 0xff) << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *content = (bytes){data, size};
    return true;
}

/* The result is followed by a zero. */
static bool decode_percents(loader *load, const char *text, bytes *content) {
    uint8_t *data = TAKE(load, uint8_t, strlen(text) + 1);
    if (!data)
        return false;
    size_t size = 0;
    while (*text) {
        bool escaped = text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2]);
        data[size++] = (uint8_t)(escaped ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : text[0]);
        text += escaped ? 3 : 1;
    }
    *content = (bytes){data, size};
    return true;
}

/* Without tabs and line ends, and without blanks at either end, as glTF recommends. */
static const char *tidy_uri(loader *load, const char *uri) {
    char *tidy = TAKE_UNSET(load, char, strlen(uri) + 1);
    if (!tidy)
        return NULL;
    size_t length = 0;
    for (; *uri; uri++)
        if ((uint8_t)*uri > ' ' || (length > 0 && !strchr("\t\r\n", *uri)))
            tidy[length++] = *uri;
    while (length > 0 && (uint8_t)tidy[length - 1] <= ' ')
        length--;
    tidy[length] = 0;
    return tidy;
}

static bool read_data_uri(loader *load, const char *uri, bytes *content) {
    const char *comma = strchr(uri, ',');
    if (!comma)
        return DAMAGED(load, "a data uri has no comma");
    bool base64 = comma - uri >= 12 && strncasecmp(comma - 7, ";base64", 7) == 0;
    bytes text = {(const uint8_t *)comma + 1, strlen(comma + 1)};
    if (strchr(comma, '%') && !decode_percents(load, comma + 1, &text))
        return false;
    *content = text;
    return !base64 || decode_base64(load, (const char *)text.data, content);
}

bool flinch_io_read_uri(loader *load, const char *uri, bytes *content) {
    uri = tidy_uri(load, uri);
    if (!uri)
        return false;
    if (strncasecmp(uri, "data:", 5) == 0)
        return read_data_uri(load, uri, content);
    size_t scheme = strcspn(uri, ":/\\");
    if ((uri[scheme] == ':' && scheme > 1) || strncmp(uri, "//", 2) == 0)
        return REFUSE(load, FLINCH_UNSUPPORTED, "the uri \"%.200s\" is neither data nor a local path", uri);
    bytes path;
    if (!decode_percents(load, uri, &path))
        return false;
    if (strlen((const char *)path.data) < path.size)
        return DAMAGED(load, "the uri \"%.200s\" has a zero byte in it", uri);
    return flinch_io_read_relative(load, (const char *)path.data, content);
}
