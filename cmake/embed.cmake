# cmake -DNAME=... -DFROM=file -DTO=file.c -P embed.cmake
file(READ ${FROM} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${TO} "#include <stddef.h>\n"
    "const unsigned char embedded_${NAME}[] = {${bytes}0};\n"
    "const size_t embedded_${NAME}_size = sizeof embedded_${NAME} - 1;\n")
