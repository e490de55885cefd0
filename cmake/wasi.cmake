# The toolchain for WebAssembly with SIMD: clang and wasi-libc. Node runs the programs.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_SYSROOT /usr)
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext")
set(CMAKE_BUILD_TYPE MinSizeRel CACHE STRING "")
set(CMAKE_C_FLAGS_MINSIZEREL "-Oz -DNDEBUG" CACHE STRING "")
# With the stack first, an overflow traps and overwrites nothing. Without -O0, clang would run any
# wasm-opt that it finds, which fails on a stripped module.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O0 -Wl,-z,stack-size=1048576,--stack-first")
# Node 20 can crash in a fast call to WASI.
set(CMAKE_CROSSCOMPILING_EMULATOR
    node --no-warnings --no-turbo-fast-api-calls ${CMAKE_CURRENT_LIST_DIR}/../tests/wasi/run.mjs)
