/* Saving a model in the format that its path and --keras name. */
#ifndef TPK_CLI_SAVING_H
#define TPK_CLI_SAVING_H

#include "session.h"

/* Checks that `path` is writable, and names a format of models that agrees with --keras. */
outcome check_model_destination(const session *self, const char *path);

/* Saves a draft and discards it, to learn whether the format can hold the model. */
outcome rehearse_save(const session *self, const char *path);
outcome save_model(const session *self, const char *path);

#endif
