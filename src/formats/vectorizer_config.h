/* Vectorizers to and from configs. */
#ifndef TPK_FORMATS_VECTORIZER_CONFIG_H
#define TPK_FORMATS_VECTORIZER_CONFIG_H

#include "text/vectorizer.h"

#define TEXT_VECTORIZATION "TextVectorization"

config *tpk_names_to_config(config_builder *builder, tpk_names names);

/* The strings stay the config's. Anything but a list gives no names. */
tpk_status tpk_names_from_config(arena *memory, const config *list, const char *what, tpk_names *names);

/* A TextVectorization's config is Keras's, with the vocabulary in it. A Tokenizer's is a word index and the
 * fields of tpk_tokenizer_options. */
config *tpk_vectorizer_to_config(config_builder *builder, const tpk_vectorizer *vectorizer);

tpk_status tpk_vectorizer_from_config(arena *memory, const char *class_name, const config *settings,
                                      tpk_vectorizer **vectorizer);

/* Fills in what the options leave open from the keys of Keras's Tokenizer. */
void tpk_take_tokenizer_arguments(const config *settings, tpk_tokenizer_options *options);

#endif
