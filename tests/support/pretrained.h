/* What the tests of the pretrained ResNet-18 need. Each of these skips the test if it is not there. */
#ifndef TESTS_SUPPORT_PRETRAINED_H
#define TESTS_SUPPORT_PRETRAINED_H

#include "support/testing.h"

path_text require_resnet18(void); /* Its file, in the cache. Nothing is downloaded. */
path_text require_flowers(void);  /* Their folder. */

#endif
