#!/usr/bin/env bash
# Mesa runs neither HLSL nor Vulkan's GLSL, so the probe is compiled, translated to plain GLSL, and tested as that.
#   translated_test.sh DENT_TEST hlsl|vulkan
#   translated_test.sh DENT_TEST direct3d SHADER_MODEL VKD3D_COMPILER...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
dent_test=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$here"/probe.* "$here"/../../shaders/flinch_dent.* "$scratch"
cd "$scratch"

case $2 in
hlsl)
    glslangValidator -V -D probe.hlsl -S frag -e pixel -o pixel.spv
    glslangValidator -V -D probe.hlsl -S vert -e vertex -o vertex.spv
    ;;
vulkan)
    for version in '310 es' 450; do
        echo "#version $version" | cat - flinch_dent.glsl >start
        cat start - >probe.frag <<<'layout(location = 0) in vec3 position; layout(location = 0) out vec3 color;
            void main() { color = flinch_dent_normal(mat4(1.0), position, position); }'
        cat start probe.glsl >probe.vert
        glslangValidator -V probe.frag -o pixel.spv
        glslangValidator -V probe.vert -o vertex.spv
    done
    ;;
direct3d)
    "${@:4}" -x hlsl -b dxbc-tpf -p "ps_$3" -e pixel -o pixel.dxbc probe.hlsl
    "${@:4}" -x hlsl -b dxbc-tpf -p "vs_$3" -e vertex -o vertex.dxbc probe.hlsl
    "${@:4}" -b spirv-binary -o vertex.spv vertex.dxbc
    ;;
esac

spirv-cross vertex.spv --version 330 --no-es --no-420pack-extension --output translated.glsl \
    --rename-interface-variable out 0 position --rename-interface-variable out 1 normal \
    --rename-interface-variable out 2 tangent --rename-interface-variable out 3 pixel_normal
"$dent_test" translated.glsl
