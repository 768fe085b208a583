/* The types of the IR's values. Every shape is static. */
#ifndef TPK_IR_TYPE_H
#define TPK_IR_TYPE_H

#include "base/sizes.h"
#include "tpukeras/array.h"

/* On the host each takes four bytes, and a truth value is the float 0 or 1. The exception is IR_BF16, which
 * only a host program has: a float that was rounded, and is stored in two. */
typedef enum { IR_F32, IR_I32, IR_BOOL, IR_BF16 } ir_element;

enum { IR_ELEMENT_BYTES = 4 };

/* What the first dimension counts. Sharding and row groups resize a batch. A batch has fold_of rows
 * for each of the step's, as when time is folded into it, and -fold_of is its number. A positive number names
 * a counter that the host sets at run time: only that many of the rows then hold anything. */
enum { ROWS_FIXED = 0, ROWS_BATCH = -1 };

typedef struct {
    ir_element element;
    int rows;
    int rank;
    int64_t dims[TPK_MAX_RANK];
} ir_type;

static inline bool is_batched(const ir_type *type) {
    return type->rows <= ROWS_BATCH;
}

static inline bool is_float(const ir_type *type) {
    return type->element == IR_F32 || type->element == IR_BF16;
}

static inline int64_t fold_of(const ir_type *type) {
    return is_batched(type) ? -(int64_t)type->rows : 1;
}

/* The product of dimensions `first` to `end` - 1. */
static inline int64_t span(const ir_type *type, int64_t first, int64_t end) {
    return checked_product(type->dims + first, (int)(end - first));
}

static inline int64_t element_count(const ir_type *type) {
    return span(type, 0, type->rank);
}

static inline size_t byte_count(const ir_type *type) {
    return (size_t)element_count(type) * (type->element == IR_BF16 ? 2 : IR_ELEMENT_BYTES);
}

static inline int64_t last_dim(const ir_type *type) {
    return type->dims[type->rank - 1];
}

static inline ir_type matrix_type(int64_t rows, int64_t columns) {
    return (ir_type){.rank = 2, .dims = {rows, columns}};
}

static inline ir_type with_element(ir_type type, ir_element element) {
    type.element = element;
    return type;
}

/* The type of what is read from a value of this type. */
static inline ir_type as_read(ir_type type) {
    return type.element == IR_BF16 ? with_element(type, IR_F32) : type;
}

static inline ir_type with_dim(ir_type type, int64_t axis, int64_t size) {
    type.dims[axis] = size;
    return type;
}

/* The type in a step of that many rows. Only a batch changes. */
static inline ir_type with_rows(ir_type type, int64_t rows) {
    return is_batched(&type) ? with_dim(type, 0, rows * fold_of(&type)) : type;
}

/* Inserting past TPK_MAX_RANK gives a type that the builder refuses. */
ir_type tpk_type_insert(ir_type type, int64_t axis, int64_t size);
ir_type tpk_type_remove(ir_type type, int64_t axis, int64_t count);

bool tpk_type_equal(const ir_type *a, const ir_type *b);
bool tpk_type_same_shape(const ir_type *a, const ir_type *b);

/* Such as "f32[batch 128,32]", returned by value for use as tpk_type_text(&t).text. */
typedef struct {
    char text[TPK_MAX_RANK * 22 + 32];
} type_text;

type_text tpk_type_text(const ir_type *type);

#endif
