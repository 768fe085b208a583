/* Graphs for what the table of op cases leaves out: ops without a gradient, and exact bits. */
#ifndef TESTS_STABLEHLO_GRAPH_CASES_H
#define TESTS_STABLEHLO_GRAPH_CASES_H

#include "support/op_cases.h"

typedef struct {
    const char *name;
    trial trial;
    double tolerance; /* For assert_close; 0 for the same bits. */
} graph_case;

/* Those, and then each op case with its gradients. Returns false past the last. */
bool make_graph_case(int index, graph_case *made);

#endif
