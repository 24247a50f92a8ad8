/* The assertion of the C and C++ tests. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trireme.h>

#define CHECK(condition)                                                                  \
    do {                                                                                  \
        if (!(condition)) {                                                               \
            fprintf(stderr, "%s:%d: not true: %s\n(last error: %s)\n", __FILE__, __LINE__, \
                    #condition, trireme_last_error());                                    \
            exit(1);                                                                      \
        }                                                                                 \
    } while (0)

/* The call gave its failure value, and the message names the cause. */
#define CHECK_REFUSED(failed, cause) CHECK((failed) && strstr(trireme_last_error(), cause))

#endif
