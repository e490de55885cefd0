#include "rigging/words.h"

#include "base/spelling.h"

#include <string.h>

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* "IKFoot" is "IK" and "Foot"; "LeftLeg" is "Left" and "Leg". */
static size_t word_length(const char *word) {
    size_t length = 1;
    while (is_lower(word[length]) ||
           (is_upper(word[length]) && is_upper(word[length - 1]) && !is_lower(word[length + 1])))
        length++;
    return length;
}

static bool starts_with(const char *word, const char *start) {
    while (*start && spelling_fold(*word++) == *start)
        start++;
    return !*start;
}

/* How many of the word's letters name a side: all of "L", or the start of "Lefthand". */
static size_t take_side(const char *word, size_t length, flinch_side *side) {
    size_t left = starts_with(word, "left") ? 4 : length == 1 && starts_with(word, "l");
    size_t right = starts_with(word, "right") ? 5 : length == 1 && starts_with(word, "r");
    if (left + right > length)
        return 0;
    if (left || right)
        *side = left ? FLINCH_SIDE_LEFT : FLINCH_SIDE_RIGHT;
    return left + right;
}

words flinch_words_read(const char *name) {
    words read = {{0}, FLINCH_SIDE_ANY};
    size_t size = 0;
    for (const char *c = name; *c;) {
        if (*c == ':' && c[1]) {
            size = 0;
            read.side = FLINCH_SIDE_ANY;
        }
        if (!is_upper(*c) && !is_lower(*c)) {
            c++;
            continue;
        }
        size_t length = word_length(c), skipped = take_side(c, length, &read.side);
        if (skipped < length && size + length + 2 <= sizeof read.text) {
            read.text[size++] = ' ';
            for (size_t i = skipped; i < length; i++)
                read.text[size++] = (char)spelling_fold(c[i]);
        }
        c += length;
    }
    read.text[size] = 0;
    return read;
}

/* Where the phrase ends in `text`, which is at a word's space; NULL if it is not there. */
static const char *match(const char *text, const char *phrase) {
    for (; *phrase != ' '; phrase++, text++) {
        text += *text == ' ';
        if (*text != *phrase)
            return NULL;
    }
    return *text == ' ' || !*text ? text : NULL;
}

static int32_t longest_match(const words *name, const char *phrases, bool at_end) {
    int32_t longest = 0;
    for (const char *word = name->text; word && *word; word = strchr(word + 1, ' '))
        for (const char *phrase = phrases, *next; *phrase; phrase = next) {
            next = strchr(phrase, ' ') + 1;
            const char *end = match(word, phrase);
            if (end && (!at_end || !*end))
                longest = max_i(longest, (int32_t)(next - phrase) - 1);
        }
    return longest;
}

bool flinch_words_have(const words *name, const char *phrases) {
    return longest_match(name, phrases, false) > 0;
}

int32_t flinch_words_end_with(const words *name, const char *phrases) {
    return longest_match(name, phrases, true);
}

bool flinch_name_is_helper(const char *name) {
    words read = flinch_words_read(name);
    return flinch_words_have(&read, "ik pole target control ctrl mch vis tweak footsteps ");
}

bool flinch_name_is_accessory(const char *name) {
    words read = flinch_words_read(name);
    return flinch_words_end_with(&read, "slot handslot socket prop weapon sword shield quiver spear staff "
                                        "halberd banner cape cloak cloth "
                                        "skirt scarf hair ponytail ") > 0;
}
