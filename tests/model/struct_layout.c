/* No option struct may end in padding: an old program leaves anything there, and a later field would read it.
 */
#include "tpukeras/tpukeras.h"

#define ENDS_WITH(type, field)                                                      \
    _Static_assert(offsetof(type, field) + sizeof((type){0}.field) == sizeof(type), \
                   #type " must end with " #field)

// NOLINTBEGIN(bugprone-sizeof-expression): some of the fields are pointers.
ENDS_WITH(tpk_graph_options, seed);
ENDS_WITH(tpk_input_options, batch_size);
ENDS_WITH(tpk_embedding_options, embeddings_initializer);
ENDS_WITH(tpk_dense_options, bias_initializer);
ENDS_WITH(tpk_lstm_options, bias_initializer);
ENDS_WITH(tpk_strategy_options, cores);
ENDS_WITH(tpk_optimizer_options, epsilon);
ENDS_WITH(tpk_model_options, reserved);
ENDS_WITH(tpk_compile_options, reserved);
ENDS_WITH(tpk_print_program_options, batch_size);
ENDS_WITH(tpk_data, sample_weight);
ENDS_WITH(tpk_fit_options, verbose);
ENDS_WITH(tpk_evaluate_options, reserved);
ENDS_WITH(tpk_predict_options, reserved);
ENDS_WITH(tpk_save_weights_options, vocabulary);
ENDS_WITH(tpk_isolation_options, seconds);
ENDS_WITH(tpk_load_weights_options, user_data);
ENDS_WITH(tpk_load_options, isolation);
ENDS_WITH(tpk_save_options, vocabulary);
ENDS_WITH(tpk_imdb_options, maxlen);
// NOLINTEND(bugprone-sizeof-expression)
