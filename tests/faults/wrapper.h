/* Functions that the linker's --wrap puts in the place of others. CMakeLists.txt lists them. */
#ifndef TESTS_FAULTS_WRAPPER_H
#define TESTS_FAULTS_WRAPPER_H

/* Declares real_NAME, and begins the definition of what its callers get instead. */
#define WRAPPER(type, name, ...)                               \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);    \
    type wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    type wrapped_##name(__VA_ARGS__)

#endif
