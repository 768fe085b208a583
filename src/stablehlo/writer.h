/* Writing StableHLO ops in MLIR's generic form, which is the same for every op. */
#ifndef TPK_STABLEHLO_WRITER_H
#define TPK_STABLEHLO_WRITER_H

#include "ir/ir.h"

typedef enum { HLO_F32 = IR_F32, HLO_I32 = IR_I32, HLO_BOOL = IR_BOOL, HLO_BF16, HLO_U32 } hlo_element;

/* Some ops are written with an axis more than the IR's. */
enum { HLO_MAX_RANK = TPK_MAX_RANK + 1 };

/* A shape, some axes, or a number for each axis. */
typedef struct {
    int count;
    int64_t items[HLO_MAX_RANK];
} hlo_numbers;

#define NUMBERS(...) ((hlo_numbers){(int)TPK_COUNT(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})
#define SCALAR_SHAPE ((hlo_numbers){.count = 0})

typedef struct {
    hlo_element element;
    hlo_numbers shape;
} hlo_type;

typedef struct {
    int id;
    hlo_type type;
} hlo_value;

typedef struct {
    hlo_value *items;
    int count;
} hlo_values;

#define VALUES(...) ((hlo_values){(hlo_value[]){__VA_ARGS__}, (int)TPK_COUNT(((hlo_value[]){__VA_ARGS__}))})
#define NO_VALUES ((hlo_values){NULL, 0})

/* It keeps its first error, and writes nothing after that. */
typedef struct {
    tpk_status status;
    char *text;
    size_t length, capacity;
    arena memory;
    int64_t replicas;
    int value_count, depth;
} hlo_writer;

hlo_type tpk_hlo_type(const ir_type *type);

/* The axes below `rank`, but for `count` of them from `first` on. */
hlo_numbers tpk_hlo_other_axes(int rank, int64_t first, int64_t count);

static inline hlo_numbers axes_between(int64_t first, int64_t end) {
    return tpk_hlo_other_axes((int)end, 0, first);
}

hlo_numbers tpk_hlo_repeated(int count, int64_t number);

/* These give "[1, 2]" and "array<i64: 1, 2>", by value, for use as tpk_hlo_list(numbers).text. */
typedef struct {
    char text[HLO_MAX_RANK * 22 + 16];
} hlo_text;

hlo_text tpk_hlo_list(hlo_numbers numbers);
hlo_text tpk_hlo_array(hlo_numbers numbers);

void tpk_hlo_print(hlo_writer *out, const char *format, ...) TPK_PRINTF(2, 3);
void tpk_hlo_print_type(hlo_writer *out, hlo_type type);
void tpk_hlo_print_types(hlo_writer *out, hlo_values values);

/* Fails the writer, because the IR's `what` has no translation. Returns a placeholder. */
hlo_value tpk_hlo_refuse(hlo_writer *out, const char *what);

/* Room for values, which lasts as long as the writer. There is none if the writer has failed, or now does. */
hlo_values tpk_hlo_values(hlo_writer *out, int count);

/* An op is begun, given any regions, and ended. Beginning it numbers its results, and opening a region
 * numbers that region's arguments. */
typedef struct {
    const char *name;
    hlo_values operands, results;
    int regions; /* So far. */
} hlo_op;

void tpk_hlo_begin(hlo_writer *out, hlo_op *op);
void tpk_hlo_open_region(hlo_writer *out, hlo_op *op, hlo_values arguments);
void tpk_hlo_close_region(hlo_writer *out, hlo_values returned);

/* `attributes` is a format, or NULL for none. */
void tpk_hlo_end(hlo_writer *out, const hlo_op *op, const char *attributes, ...) TPK_PRINTF(3, 4);

/* A region that combines two floats with the named op. */
void tpk_hlo_combining_region(hlo_writer *out, hlo_op *op, const char *name);

/* All of an op with one result and no region. */
hlo_value tpk_hlo_op(hlo_writer *out, const char *name, hlo_type result, hlo_values operands,
                     const char *attributes, ...) TPK_PRINTF(5, 6);

/* Ends a function, or with the dialect "stablehlo" a region. */
void tpk_hlo_return(hlo_writer *out, const char *dialect, hlo_values returned);

/* A vector of floats or of int32_t. */
hlo_value tpk_hlo_vector(hlo_writer *out, hlo_element element, const void *elements, int64_t count);

#endif
