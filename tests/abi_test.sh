#!/usr/bin/env bash
# scripts/abi passes a library that has grown, and fails one that has broken.
set -euo pipefail
abi=$(realpath "$(dirname "$0")/../scripts/abi")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p include/flinch

# Builds the sample library, edited by a sed script.
build() {
    sed "$1" >include/flinch/a.h <<'END'
#define FLINCH_LIMIT 8
typedef enum flinch_kind { FLINCH_A = 0, FLINCH_B = 1 } flinch_kind;
typedef struct flinch_def { int x; int y; union { int p; } as; void (*call)(int); long reserved[2]; } flinch_def;
int flinch_make(const flinch_def *def, flinch_kind kind) { return def->x + kind; }
int flinch_other(void) { return 1; }
END
    echo '#include "include/flinch/a.h"' >a.c
    cc -g -shared -fPIC a.c -o a.so
}

expect() {
    build "$2"
    if "$abi" --check record include/flinch a.so >said; then got=pass; elif grep -q 'no longer' said; then got=fail; else got=crash; fi
    [ $got = "$1" ] || { echo "should $1: $2" >&2; exit 1; }
}

build ''
"$abi" include/flinch a.so >record
expect pass 's/long reserved\[2\]/long z; long reserved[1]/'
expect pass 's/FLINCH_B = 1/&, FLINCH_C = 2/; s/int p;/& float q;/'
expect pass 's/^int flinch_other.*/& int flinch_new(void) { return 2; }/'
expect fail 's/long reserved\[2\]/long z; &/'
expect fail 's/int x; int y/int y; int x/'
expect fail 's/int y/float y/'
expect fail 's/int p/float p/'
expect fail 's/(int)/(long)/'
expect fail 's/FLINCH_B = 1/FLINCH_B = 2/'
expect fail 's/flinch_kind kind)/flinch_kind kind, int more)/'
expect fail '/flinch_other/d'
expect fail 's/LIMIT 8/LIMIT 4/'
