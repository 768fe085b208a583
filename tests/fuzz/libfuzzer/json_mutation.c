/* The text is not parsed, since it may be damaged or only partly JSON: an item is whatever runs from an
 * opening bracket or a comma to the next comma or closing bracket at that depth. */
#include "fuzz/libfuzzer/json_mutation.h"

static const char CONSTANTS[] =
    "null true false 0 1 2 3 4 5 7 -1 -2 -3 0.5 1.0 -0.0 1e-30 1e30 1e308 NaN -Infinity 64 1000 65536 "
    "2147483647 2147483648 -2147483648 4294967297 1099511627776 4611686018427387904 9223372036854775807 "
    "-9223372036854775808 \"\" [] {} [[]] [null] [0] [1,2] [2,1,3] [-1,-1] [[1,2],[0,1]] [null,null]";

typedef struct {
    slice whole, key, value; /* The key has its colon, and is empty in a list. */
} item;

static item item_at(slice text, size_t start) {
    size_t end = start, value = start;
    bool quoted = false;
    for (int depth = 0; end < text.size; end++) {
        const char letter = text.bytes[end];
        quoted ^= letter == '"' && text.bytes[end - 1] != '\\';
        if (quoted)
            continue;
        depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
        if (depth < 0 || (depth == 0 && letter == ','))
            break;
        value = depth == 0 && letter == ':' ? end + 1 : value;
    }
    return (item){{text.bytes + start, end - start},
                  {text.bytes + start, value - start},
                  {text.bytes + value, end - value}};
}

/* One that has the key of `like`, or at least a key if that has one. Any will do for NULL. */
static item random_item(slice text, const item *like, bool same_key, uint64_t *random) {
    item chosen = {.whole = {NULL, 0}};
    for (size_t start = 1, seen = 0; start < text.size; start++) {
        const char before = text.bytes[start - 1];
        if (before != '[' && before != '{' && before != ',')
            continue;
        const item found = item_at(text, start);
        if (like && (same_key ? found.key.size != like->key.size ||
                                    memcmp(found.key.bytes, like->key.bytes, like->key.size) != 0
                              : !found.key.size != !like->key.size))
            continue;
        chosen = next_bits(random) % ++seen == 0 ? found : chosen;
    }
    return chosen;
}

static slice random_word(const char *words, uint64_t *random) {
    slice chosen = {words, 0}, rest = slice_of(words);
    for (size_t seen = 1; rest.size > 0; seen++) {
        const slice word = take_until(&rest, ' ');
        chosen = next_bits(random) % seen == 0 ? word : chosen;
    }
    return chosen;
}

static pile replaced(slice text, slice old, const slice *pieces, size_t count) {
    pile made = {0};
    append(&made, text.bytes, (size_t)(old.bytes - text.bytes));
    for (size_t i = 0; i < count; i++)
        append(&made, pieces[i].bytes, pieces[i].size);
    append(&made, old.bytes + old.size, (size_t)(text.bytes + text.size - old.bytes) - old.size);
    return made;
}

#define REPLACED(old, ...) replaced(text, old, (slice[]){__VA_ARGS__}, TPK_COUNT(((slice[]){__VA_ARGS__})))

pile mutate_json(slice text, slice donor, const char *words, uint64_t seed) {
    const item old = random_item(text, NULL, false, &seed);
    if (!old.whole.bytes)
        return (pile){0};
    const item other = random_item(donor, &old, next_bits(&seed) % 2, &seed);
    const slice constant = random_word(CONSTANTS, &seed), word = random_word(words, &seed),
                quote = SLICE("\"");
    const bool has_comma = old.whole.bytes[-1] == ',';
    switch (next_bits(&seed) % 10) {
    case 0:
        return REPLACED(((slice){old.whole.bytes - has_comma, old.whole.size + has_comma}), SLICE(""));
    case 1:
        return REPLACED(old.value, quote, word, quote);
    case 2:
        return old.key.size ? REPLACED(old.whole, old.whole, SLICE(",\""), word, SLICE("\":"), constant)
                            : REPLACED(old.whole, old.whole, SLICE(","), constant);
    case 3:
        return REPLACED(old.value, SLICE("["), old.value, SLICE("]"));
    case 4:
    case 5:
        return other.whole.bytes ? REPLACED(old.value, other.value) : (pile){0};
    case 6:
        return other.whole.bytes ? REPLACED(old.whole, old.whole, SLICE(","), other.whole) : (pile){0};
    default:
        return REPLACED(old.value, constant);
    }
}
