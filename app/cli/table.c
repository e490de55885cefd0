#include "cli/table.h"

#include "base/maths.h"
#include "scene/text.h"

#include <string.h>

#define INDENT 2 /* of the rows under the first heading */
#define GAP 3

table table_start(const char *headings) {
    table made = {.cells = json_array(), .column_count = 1};
    for (const char *c = headings; *c; c++)
        made.column_count = min_i(made.column_count + (*c == '|'), TABLE_MAX_COLUMNS);
    for (int i = 0; i < made.column_count; i++) {
        made.right[i] = *headings == '>';
        headings += made.right[i];
        int length = (int)strcspn(headings, "|");
        table_add(&made, "%.*s", length, headings);
        headings += length + 1;
    }
    return made;
}

static int indent_of(size_t cell, int column) {
    return cell > 0 && column == 0 ? INDENT : 0;
}

void table_add(table *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_line cell = text_format(format, values);
    va_end(values);
    int count = (int)json_array_size(self->cells), column = count % self->column_count;
    json_array_append_new(self->cells, json_string_nocheck(cell.text));
    self->widths[column] =
        max_i(self->widths[column], indent_of((size_t)count, column) + text_width(cell.text));
}

static void print_row(const table *self, size_t first) {
    int pending = indent_of(first, 0); /* spaces wait for text, so that no line ends with them */
    for (int i = 0; i < self->column_count; i++) {
        const char *text = json_string_value(json_array_get(self->cells, first + (size_t)i));
        int spare = self->widths[i] - indent_of(first, i) - text_width(text);
        if (*text)
            printf("%*s%s", pending + (self->right[i] ? spare : 0), "", text);
        pending = GAP + (!*text ? pending + spare : self->right[i] ? 0 : spare);
    }
    putchar('\n');
}

void table_print(table *self) {
    size_t columns = (size_t)self->column_count, rows = json_array_size(self->cells) / columns;
    if (rows > 1)
        putchar('\n');
    for (size_t row = 0; rows > 1 && row < rows; row++)
        print_row(self, row * columns);
    json_decref(self->cells);
}
