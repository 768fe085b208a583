/* Writes small SavedModels, among them ones that TensorFlow never would. */
#ifndef TESTS_FORMATS_SAVED_MODEL_SAMPLE_H
#define TESTS_FORMATS_SAVED_MODEL_SAMPLE_H

#include <stdbool.h>

#include "support/testing.h"

enum { SAMPLE_NODES = 24 };
enum { SAMPLE_FLOAT64 = 2, SAMPLE_INT64 = 9, SAMPLE_BOOL = 10, SAMPLE_BFLOAT16 = 14, SAMPLE_FLOAT16 = 19 };

typedef struct {
    const char *children; /* As "kernel=2 bias=3". */
    const char *slots;    /* As "m=2>7", where node 7 is the slot of weight 2. */
    const char *json;     /* Its description, if it is a layer. Single quotes stand for double ones. */
    /* If it is a variable. It is a vector, by default of one float32 that equals the node's number. */
    const char *variable;
    int dtype, count;
    const void *data;
    size_t size;
    /* Faults in its entry. */
    int64_t declared_size;
    bool sliced;
} sample_node;

typedef enum {
    PIECE_METADATA,
    PIECE_GRAPH,
    PIECE_FIRST_BLOCK,
    PIECE_VARIABLE_BLOCK,
    PIECE_INDEX_BLOCK,
    PIECE_WHOLE_TABLE,
    SAMPLE_PIECES
} sample_piece;

enum { MOST_PIECE_BYTES = 4096 };

/* The graph is in shard 0, and the variables in shard 1. */
typedef struct {
    sample_node nodes[SAMPLE_NODES];
    bool big_endian, compressed;
    /* Optional. May rewrite each piece, before any checksum is taken of it. */
    void (*edit)(sample_piece piece, uint8_t *bytes, size_t *size, void *context);
    void *context;
} saved_model_sample;

void write_saved_model(const char *directory, const saved_model_sample *sample);

/* Writes directory/name, and makes directory/variables if need be. */
void write_model_part(const char *directory, const char *name, const void *bytes, size_t size);

#endif
