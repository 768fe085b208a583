# Its time is the interpreter's, which many quicker tests take through the sanitizers.
set_tests_properties(ops/gradients PROPERTIES LABELS slow)
