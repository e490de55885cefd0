/* WASI has none, and the cmocka.h beside this needs none. */
