/* From texts to rows. */
#include "base/array.h"
#include "base/sizes.h"
#include "text/ids.h"
#include "text/vectorizer.h"

typedef struct {
    const tpk_vectorizer *vectorizer;
    id_list ids; /* Of the text at hand. */
} encoder;

static tpk_status encode_token(void *context, const char *token) {
    encoder *self = context;
    const tpk_vectorizer *vectorizer = self->vectorizer;
    if (!*token)
        return TPK_OK; /* An empty text that is not split is all padding. */
    const int32_t number = tpk_word_table_find(&vectorizer->index.words, token);
    const int32_t id = number < 0 ? vectorizer->unknown_id : vectorizer->index.ids[number];
    return id == NO_ID ? TPK_OK : append_id(&self->ids, id);
}

static tpk_status encode(encoder *self, const char *text) {
    self->ids.count = 0;
    if (self->vectorizer->start_id != NO_ID)
        TPK_TRY(append_id(&self->ids, self->vectorizer->start_id));
    return tpk_visit_tokens(self->vectorizer, text, encode_token, self);
}

static void count_ids(const tpk_vectorizer *vectorizer, const id_list *ids, float *row) {
    for (size_t i = 0; i < ids->count; i++)
        row[ids->items[i]] = vectorizer->mode == OUTPUT_MULTI_HOT ? 1 : row[ids->items[i]] + 1;
    for (int32_t id = 0; vectorizer->mode == OUTPUT_TF_IDF && id < vectorizer->index.size; id++)
        row[id] *= vectorizer->index.idf_weights[id];
}

int64_t tpk_vectorizer_width(const tpk_vectorizer *vectorizer) {
    const int64_t width = !vectorizer                      ? 0
                          : vectorizer->mode == OUTPUT_INT ? vectorizer->padding.length
                          : vectorizer->pad_to_max_tokens  ? vectorizer->max_tokens
                                                           : vectorizer->index.size;
    return width ? width : TPK_ANY;
}

/* On failure *rows may be partly filled. */
static tpk_status fill_rows(encoder *self, tpk_names texts, tpk_array **rows) {
    const tpk_vectorizer *vectorizer = self->vectorizer;
    const bool is_open = tpk_vectorizer_width(vectorizer) == TPK_ANY, is_ids = vectorizer->mode == OUTPUT_INT;
    int64_t width = is_open ? 1 : tpk_vectorizer_width(vectorizer); /* No model takes rows of no ids. */
    for (size_t i = 0; is_open && i < texts.count; i++) {
        TPK_TRY(encode(self, texts.items[i]));
        width = max64(width, (int64_t)self->ids.count);
    }
    TPK_TRY(tpk_array_new(is_ids ? TPK_INT32 : TPK_FLOAT32, TPK_SHAPE((int64_t)texts.count, width), rows));
    for (size_t i = 0; i < texts.count; i++) {
        TPK_TRY(encode(self, texts.items[i]));
        if (is_ids)
            tpk_pad_row(&vectorizer->padding, (tpk_sequence){self->ids.items, self->ids.count},
                        (int32_t *)made_values(*rows) + i * (size_t)width, (size_t)width);
        else
            count_ids(vectorizer, &self->ids, (float *)made_values(*rows) + i * (size_t)width);
    }
    return TPK_OK;
}

tpk_status tpk_vectorizer_encode(const tpk_vectorizer *vectorizer, tpk_names texts, tpk_array **rows) {
    if (!vectorizer || !rows)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_vectorizer_encode: %s is NULL",
                        vectorizer ? "rows" : "the vectorizer");
    if (vectorizer->index.size == 0)
        return TPK_FAIL(TPK_ERROR_STATE, "the vectorizer has no vocabulary; adapt it first");
    TPK_TRY(tpk_check_texts(texts, "texts"));
    encoder self = {.vectorizer = vectorizer};
    tpk_array *made = NULL;
    const tpk_status status = fill_rows(&self, texts, &made);
    tpk_release(self.ids.items);
    if (status == TPK_OK)
        *rows = made;
    else
        tpk_array_free(made);
    return status;
}
