/* This header is now in base/. */
#include "base/config_json.h"
