/* The order of an optimizer's slots in a file. */
#include "formats/optimizer_state.h"

/* Adds `count` kinds of slot: all of them for one weight, and then for the next. */
static void place_slots(const optimizer *owner, const slot_class *slots, int count, weight_list weights,
                        state_list *list) {
    for (size_t i = 0; i < weights.count; i++)
        for (const slot_class *slot = slots; slot < slots + count; slot++)
            list->items[list->count++] = (placed_state){weights.items[i], slot->kind, slot->name,
                                                        owner->slots[slot->kind].name != NULL};
}

tpk_status tpk_list_state(arena *memory, const optimizer *owner, weight_list weights, bool legacy,
                          bool with_unused, state_list *list) {
    *list = (state_list){tpk_arena_allocate(memory, weights.count + 1, SLOT_KINDS * sizeof(placed_state)), 0};
    if (!list->items)
        return TPK_OUT_OF_MEMORY();
    const slot_class pending = {.kind = SLOT_PENDING, owner->slots[SLOT_PENDING].name};
    const slot_class *own = owner->class->slots;
    if (pending.name)
        place_slots(owner, &pending, 1, weights, list);
    for (int i = 0, together = 1; i < MAX_OWN_SLOTS && own[i].name; i += together) {
        together = !legacy && i + 1 < MAX_OWN_SLOTS && own[i + 1].interleaved ? 2 : 1;
        if (owner->slots[own[i].kind].name || (with_unused && own[i].stored_unused))
            place_slots(owner, &own[i], together, weights, list);
    }
    return TPK_OK;
}
