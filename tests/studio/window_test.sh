#!/usr/bin/env bash
# Drives the real window with real mouse and key events. Run it under xvfb-run, with the flinch command.
set -euo pipefail
flinch=$(realpath "$1")
work=$(mktemp -d)
studio=
trap '[ -z "$studio" ] || kill -KILL "$studio" 2>/dev/null; rm -rf "$work"' EXIT
cd "$work"

# Places in a window of 1280x720.
chest=(445 270)
knock_down=(290 42)
impact_at_3=(1158 318)
ragdoll_tab=(996 44)
kill_button=(1178 110)

fail() {
    echo "$1. The studio's log:" >&2
    cat log >&2
    exit 1
}

eventually() {
    for _ in {1..600}; do
        "$@" && return
        sleep 0.2
    done
    return 1
}

# Waits for a line of the log, later than the last that was waited for.
seen=0
find_line() {
    local found
    found=$(awk -v seen="$seen" -v wanted="$1" 'NR > seen && $0 ~ wanted { print NR; exit }' log)
    [ -n "$found" ] && seen=$found
}
expect() { eventually find_line "$1" || fail "Nothing like \"$1\" happened"; }

find_window() { window=$(xdotool search --name "^$1 - Flinch Studio" 2>/dev/null); }
expect_title() { eventually find_window "$1" || fail "The title is not like \"$1\""; }
click() { xdotool mousemove --window "$window" "$@" click 1; }
has_quit() { ! kill -0 "$studio" 2>/dev/null; }

# How deep `flinch run` dents the chest, in tenths of a millimetre, with the character's keys given.
dent_depth() {
    local dent
    for dent in false true; do
        echo "{\"version\": 1, \"duration\": 0.1, \"characters\": [{\"name\": \"a\", \"clip\": null $1}], \"actions\": [
            {\"at\": 0, \"do\": \"hit\", \"joint\": \"chest\", \"direction\": [0, 0, -1], \"impulse\": 30,
             \"animation\": false, \"physics\": false, \"dent\": $dent},
            {\"at\": 0.05, \"do\": \"probe\", \"vertices\": true}]}" >scene.json
        "$flinch" run scene.json --json | sed -n 's/.*"positions": *\[\[\([^"]*\)\]\].*/\1/p' | tr -d '[] ' | tr , '\n' >"$dent"
    done
    paste false true | awk 'NR % 3 == 0 && $1 - $2 > most { most = $1 - $2 } END { printf "%d\n", most * 1e4 }'
}

touch log
if env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR -u SDL_VIDEODRIVER "$flinch" studio 2>complaint; then
    fail "It ran with no display"
fi
grep -q 'needs a display.*flinch demo' complaint || fail "With no display it said: $(cat complaint)"

SDL_VIDEODRIVER=x11 "$flinch" studio --size 1280x720 --scale 1 --log >log &
studio=$!
expect_title Mannequin
xdotool windowfocus --sync "$window"

click "${chest[@]}"
expect "hit on spine.*: flinch"

click "${impact_at_3[@]}"
expect "edit: impact"
expect_title '\*Mannequin'
xdotool key ctrl+z
expect "undo: impact"
expect_title Mannequin
xdotool key ctrl+shift+z
expect "redo: impact"

xdotool key ctrl+q
expect "unsaved changes"
xdotool key Escape
[ ! -e mannequin.profile.json ] || fail "It saved without being told to"
xdotool key ctrl+s
expect "saved mannequin.profile.json"

click "${knock_down[@]}"
click "${chest[@]}"
expect "knock-down"
expect "ragdoll: capsule"
xdotool key BackSpace
click "${ragdoll_tab[@]}"
click "${kill_button[@]}"
expect "ragdoll: capsule"

xdotool key ctrl+q
eventually has_quit || fail "It did not quit"
wait "$studio" || fail "It failed as it quit"
studio=

before=$(dent_depth "")
after=$(dent_depth ', "profile": "mannequin.profile.json"')
echo "The dent was $before tenths of a millimetre deep, and with the saved profile it is $after."
((before > 100 && after * 10 > before * 28 && after * 10 < before * 32)) || fail "It is not three times as deep"
