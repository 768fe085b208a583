/* What a file or a folder holds. */
#include "support/contents.h"

#include <dirent.h>

#include "base/file.h"

contents read_contents(const char *path) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(path, &bytes, &size));
    return (contents){bytes, size};
}

int count_files(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    int count = -2; /* For . and .. */
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}
