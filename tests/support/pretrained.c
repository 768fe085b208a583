/* What the tests of the pretrained ResNet-18 need. */
#include "support/pretrained.h"

#include <stdlib.h>
#include <unistd.h>

#include "../../examples/resnet18.h"

path_text require_resnet18(void) {
    setenv("TPUKERAS_OFFLINE", "1", 1);
    path_text path;
    const tpk_status status =
        tpk_hub_fetch(RESNET18_REPOSITORY, RESNET18_FILE, TPK_OPTS(hub, .sha256 = RESNET18_SHA256), path.text,
                      sizeof path.text);
    if (status == TPK_ERROR_NOT_FOUND)
        skip_without(RESNET18_REPOSITORY " in the cache; docs/testing.md says how to fetch it");
    assert_ok(status);
    return path;
}

path_text require_flowers(void) {
    const char *data = getenv("TPUKERAS_DATA_DIR");
    if (!data || access(join_path(data, "flowers").text, R_OK) != 0)
        skip_without("flowers/ in $TPUKERAS_DATA_DIR");
    return join_path(data, "flowers");
}
