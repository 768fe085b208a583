/* Printing names and values on stdout as JSON and Graphviz need them. A name from a file can hold any bytes;
 * those that are not UTF-8 become U+FFFD. */
#ifndef TPK_CLI_QUOTING_H
#define TPK_CLI_QUOTING_H

/* With its quotes. */
void print_json_string(const char *text);

/* With the digits to read back the same double; null if it is not finite. */
void print_json_number(double value);

/* Part of a quoted label, without the quotes. */
void print_dot_text(const char *text);

#endif
