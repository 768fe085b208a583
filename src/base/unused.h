/* For a parameter that a function has only because of its type. */
#ifndef TPK_BASE_UNUSED_H
#define TPK_BASE_UNUSED_H

#define UNUSED __attribute__((unused))

#endif
