/* SIGINT, SIGTERM and SIGUSR1 as requests to stop a fit. */
#ifndef TPK_CLI_INTERRUPTS_H
#define TPK_CLI_INTERRUPTS_H

#include "tpukeras/model.h"

/* Between these two, each of them asks the model's fit to stop. A later SIGINT ends the program at once. */
void catch_interrupts(tpk_model *model);
void release_interrupts(void);

/* Ends the program by the signal that was caught, which is how a shell or a scheduler learns of it. */
_Noreturn void end_as_interrupted(void);

#endif
