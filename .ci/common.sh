# shellcheck shell=bash
# Sourced by each stage: moves to the repository's root and gives the stage a build folder, $build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=build-ci/$(basename "$0")
export CMAKE_GENERATOR=Ninja CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
export CCACHE_BASEDIR=$PWD
# shellcheck disable=SC2034
core_only=("-DFLINCH_BUILD_"{IO,JOLT,ODE,APP,STUDIO,EXAMPLES}"=OFF" "-DFLINCH_INSTALL=OFF")

configure() {
    cmake -B "$build" --log-level=WARNING -DFLINCH_WERROR=ON "$@"
}

# Shows what the compiler says, without the progress lines.
compile() {
    cmake --build "$build" "$@" -- --quiet -k 0
}

run_tests() {
    ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
}

# For the stages that look at the ordinary build.
use_main_build() {
    make --no-print-directory all CMAKE_FLAGS=-DFLINCH_WERROR=ON
}

# A build that is quick to make and has every assertion on: the libraries and their tests, without the command.
use_debug_build() {
    build="build-ci/debug"
    configure -DCMAKE_BUILD_TYPE=None -DCMAKE_{C,CXX}_FLAGS=-Og -DFLINCH_BUILD_{APP,STUDIO,EXAMPLES}=OFF \
        -DFLINCH_INSTALL=OFF -DFLINCH_BUILD_JOLT="$(scripts/setup --has-jolt && echo ON || echo OFF)"
}

# Sets $scratch to a folder outside the checkout, which is removed at exit.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# Writes FILE's code blocks in LANGUAGE to PREFIX1.LANGUAGE, PREFIX2.LANGUAGE, ...
extract_code() {
    awk -v language="$2" -v prefix="$3" '
        $0 == "```" { out = "" }
        out { print > out }
        $0 == "```" language { out = prefix (++count) "." language }' "$1"
}

# Runs the program of docs/integration.md, which must knock the character down and see it get up.
check_main_job() {
    local said
    said=$("$@" | tr '\n' ' ')
    [[ $said == *ragdoll*getting_up*animated* ]] || fail "$1 printed: $said"
}

fail() {
    echo "$*" >&2
    exit 1
}
