/* The forms in which tpukeras profile gives its report. */
#ifndef TPK_CLI_PROFILE_H
#define TPK_CLI_PROFILE_H

#include "session.h"

/* These two print on stdout. */
void print_profile_text(const char *model_name, const tpk_profile *profile);
void print_profile_json(const tpk_profile *profile);

void print_profile_page(FILE *page, const char *model_name, const tpk_profile *profile);
void print_profile_charts(FILE *page, const tpk_profile *profile); /* Part of that. */

typedef struct {
    char text[48];
} figure;

/* Such as "1.50 GiB". */
figure bytes_text(double bytes);

/* The share of `padded` that is padding, as "25%"; "-" if there is none of it at all. */
figure padding_text(double unpadded, double padded);

/* The parts of a step's time. */
typedef struct {
    const char *name, *meaning, *place; /* The name is a value of `bound`. */
    double ms;
} time_part;

enum { TIME_PARTS = 7 };

time_part time_part_at(const tpk_modelled_summary *summary, int index);

#endif
