/* Keeping a command from replacing a file that it reads. */
#ifndef TPK_CLI_OVERWRITING_H
#define TPK_CLI_OVERWRITING_H

#include "command.h"

/* Only a model may replace the model or the weights that it came from. */
outcome check_inputs_are_spared(const command *chosen, const arguments *given);

#endif
