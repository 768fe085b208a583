/* Scores each line of standard input with the weights that imdb_lstm saved. */
#include <string.h>

#include "imdb_model.h"

static const char usage[] =
    "usage: imdb_predict WEIGHTS.h5 < reviews.txt\n"
    "Prints each line of UTF-8 text after its score, from 0 (negative) to 1 (positive).\n";

int main(int argc, char **argv) {
    const bool help = argc == 2 && strcmp(argv[1], "--help") == 0;
    if (argc != 2 || help) {
        fputs(usage, help ? stdout : stderr);
        return help ? 0 : 2;
    }
    tpk_model *model = make_model(TPK_ANY, 0);
    check(tpk_model_load_weights(model, argv[1], NULL));

    /* imdb_lstm stores its vocabulary with the weights. A file from Keras has none, and takes the data set's.
     */
    tpk_vocabulary *stored = NULL;
    tpk_imdb *imdb = NULL;
    const tpk_status found = tpk_vocabulary_load(argv[1], &stored);
    if (found == TPK_ERROR_NOT_FOUND)
        fprintf(stderr, "%s, so the IMDB data set's is used\n", tpk_last_error());
    check(found == TPK_ERROR_NOT_FOUND ? tpk_imdb_load(NULL, &imdb) : found);
    const tpk_vocabulary *vocabulary = stored ? stored : tpk_imdb_vocabulary(imdb);

    char *line = NULL;
    size_t capacity = 0;
    int status = 0;
    for (long number = 1, length = 0; status == 0 && (length = getline(&line, &capacity, stdin)) >= 0;
         number++) {
        const bool has_nul = strlen(line) < (size_t)length;
        while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r'))
            line[--length] = '\0';
        float score = 0;
        status = has_nul || score_text(model, vocabulary, line, &score) != TPK_OK;
        if (status != 0)
            fprintf(stderr, "error: line %ld: %s\n", number,
                    has_nul ? "a NUL byte, as in UTF-16; save the text as UTF-8" : tpk_last_error());
        else if (line[strspn(line, " \t")] == '\0')
            puts(""); /* Nothing to score, but the lines of the output stay beside those of the input. */
        else
            printf("%.4f\t%s\n", (double)score, line);
        fflush(stdout);
    }
    free(line);
    tpk_imdb_free(imdb);
    tpk_vocabulary_free(stored);
    tpk_model_free(model);
    return status;
}
