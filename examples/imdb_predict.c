/* Scores each line of standard input with the weights that imdb_lstm saved. */
#include <errno.h>
#include <string.h>

#include "imdb_model.h"

static const char usage[] =
    "usage: imdb_predict WEIGHTS.h5 < reviews.txt\n"
    "Prints each line of UTF-8 text after its score, from 0 (negative) to 1 (positive).\n";

typedef struct {
    const tpk_vocabulary *vocabulary;
    tpk_servable *servable;
    tpk_serving_workspace *space;
} scorer;

static int refuse_line(long number, const char *reason) {
    fprintf(stderr, "error: line %ld: %s\n", number, reason);
    return 1;
}

static int score_line(const scorer *self, const char *line, long number) {
    static const char byte_order_mark[] = "\357\273\277";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    int32_t ids[LENGTH];
    const tpk_data *data = TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, 1, LENGTH));
    float score = 0;
    if (line[strspn(line, " \t")] == '\0')
        puts(""); /* Nothing to score, but the lines of the output stay beside those of the input. */
    else if (tpk_vocabulary_encode(self->vocabulary, line, ids, LENGTH) == TPK_OK &&
             tpk_servable_predict(self->servable, self->space, data, &(tpk_buffer){&score, 1}, 1) == TPK_OK)
        printf("%.4f\t%s\n", (double)score, line);
    else
        return refuse_line(number, tpk_last_error());
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : refuse_line(number, strerror(errno));
}

/* A line may end in LF, CR LF or CR alone. Returns the exit status. */
static int score_input(const scorer *self) {
    char *text = NULL;
    size_t capacity = 0;
    long number = 1;
    int status = 0;
    for (long length = 0; status == 0 && (length = getline(&text, &capacity, stdin)) >= 0;) {
        if (strlen(text) < (size_t)length)
            status = refuse_line(number, "a NUL byte, as in UTF-16; save the text as UTF-8");
        while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '\r'))
            text[--length] = '\0';
        for (char *rest = text; status == 0 && rest;)
            status = score_line(self, strsep(&rest, "\r"), number++);
    }
    if (status == 0 && !feof(stdin))
        status = refuse_line(number, strerror(errno));
    free(text);
    return status;
}

int main(int argc, char **argv) {
    const bool help = argc == 2 && strcmp(argv[1], "--help") == 0;
    if (argc != 2 || argv[1][0] == '-') {
        fputs(usage, help ? stdout : stderr);
        return help ? 0 : 2;
    }
    tpk_model *model = make_model(TPK_ANY, 0);
    tpk_vocabulary *stored = NULL;
    check(tpk_model_load_weights(model, argv[1], TPK_OPTS(load_weights, .vocabulary = &stored)));
    scorer self = {NULL, NULL, NULL};
    check(tpk_servable_new(model, TPK_OPTS(servable, .max_batch_size = 1), &self.servable));
    check(tpk_serving_workspace_new(NULL, &self.space));
    tpk_model_free(model);

    /* imdb_lstm stores its vocabulary with the weights. A file from Keras has none, and takes the data
     * set's. */
    tpk_imdb *imdb = NULL;
    if (!stored) {
        fprintf(stderr, "%s holds no vocabulary, so the IMDB data set's is used\n", argv[1]);
        check(tpk_imdb_load(NULL, &imdb));
    }
    self.vocabulary = stored ? stored : tpk_imdb_vocabulary(imdb);

    const int status = score_input(&self);
    tpk_imdb_free(imdb);
    tpk_vocabulary_free(stored);
    tpk_serving_workspace_free(self.space);
    tpk_servable_free(self.servable);
    return status;
}
