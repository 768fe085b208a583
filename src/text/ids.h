/* The reserved word ids, and a list of ids that grows. */
#ifndef TPK_TEXT_IDS_H
#define TPK_TEXT_IDS_H

#include "base/error.h"
#include "base/memory.h"

enum { ID_PADDING = 0, ID_START = 1, ID_UNKNOWN = 2, ID_FIRST_WORD = 4 };

/* A zeroed list is empty and ready. `items` is for tpk_release. */
typedef struct {
    int32_t *items;
    size_t count, capacity;
} id_list;

static inline tpk_status append_id(id_list *list, int32_t id) {
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity ? 2 * list->capacity : 256;
        int32_t *items = tpk_reallocate(list->items, capacity, sizeof *items);
        if (!items)
            return TPK_OUT_OF_MEMORY();
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = id;
    return TPK_OK;
}

#endif
