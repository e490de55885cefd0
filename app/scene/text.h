/* Lining up text on a terminal. */
#ifndef FLINCH_APP_TEXT_H
#define FLINCH_APP_TEXT_H

/* The columns that UTF-8 text takes: a Korean letter takes two. */
int text_width(const char *text);

#endif
