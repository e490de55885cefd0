#!/usr/bin/env bash
# scripts/layers passes folders that depend on each other one way, and fails each way of going back.
set -euo pipefail
layers=$(realpath "$(dirname "$0")/../scripts/layers")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Checks a sample core, in which character uses behaviour and that uses base, with LINE added to FILE.
check_with() {
    rm -rf src
    mkdir -p include src/{base,behaviour,character}
    printf '%s\n' 'int top(void);' '#define CALL_TOP() top()' 'typedef struct flinch_world flinch_world;' \
        'typedef struct flinch_physics flinch_physics;' >include/public.h
    printf '%s\n' '#include "public.h"' 'int low(void);' >src/base/a.h
    printf '%s\n' '#include "base/a.h"' 'int low(void) { return 1; }' >src/base/a.c
    printf '%s\n' '#include "base/a.h"' 'int middle(void) { return low(); }' >src/behaviour/a.c
    echo 'int middle(void);' >src/character/a.h
    printf '%s\n' '#include "a.h"' 'int top(void) { return middle(); }' >src/character/a.c
    echo "$2" >>"src/$1"
    for file in src/*/*.c; do cc -c -Iinclude -Isrc "$file" -o "$file.o" || exit; done
    "$layers" src src >said 2>&1
}

fails() {
    if check_with "$2" "$3" || ! grep -qF "$1" said; then
        echo "With '$3' in $2, it did not fail with '$1':" "$(cat said)" >&2
        exit 1
    fi
}

check_with behaviour/a.c '/* top() and flinch_world */ const char *text = "top";'
fails cycle base/a.c '#include "character/a.h"'
fails cycle base/a.c '#include "../character/a.h"'
fails cycle base/a.c 'int back(void) { return top(); }'
fails cycle base/a.c 'int back(void) { return CALL_TOP(); }'
fails cycle base/a.h 'int middle(void);'
fails cycle base/a.h 'static inline int back(void) { return top(); }'
fails 'sees the character' behaviour/a.c '#include "character/a.h"'
fails 'sees the character' behaviour/a.c 'int back(void) { return CALL_TOP(); }'
fails 'sees the world' behaviour/a.c 'flinch_world *world;'
fails 'sees the world' behaviour/a.c 'flinch_physics *physics;'
