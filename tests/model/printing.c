/* What a model prints, as strings. */
#include "model/printing.h"

#include <string.h>

char *program_text(tpk_model *model, const tpk_print_program_options *options) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(tpk_model_print_program(model, options, stream));
    fclose(stream);
    return text;
}

char *summary_text(const tpk_model *model) {
    char *text = NULL;
    size_t size = 0, kept = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(tpk_model_summary(model, stream));
    fclose(stream);
    for (size_t i = 0; i <= size; i++)
        if (text[i] != ' ' || text[i + 1] != ' ')
            text[kept++] = text[i];
    return text;
}

int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
