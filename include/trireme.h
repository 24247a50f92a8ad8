/* Generated from src/capi by `make headers`. */
/* trireme's own calls. This header names no vendor's type, so it can be used beside theirs. */
#ifndef TRIREME_H
#define TRIREME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and threads ---- */

/**
 * TRIREME_OK, or TRIREME_ERROR with the reason in trireme_last_error().
 */
typedef int trireme_status;

/**
 * The call did what was asked.
 */
#define TRIREME_OK 0

/**
 * The call failed and changed nothing.
 */
#define TRIREME_ERROR 1

/**
 * Says why the calling thread's last failing call failed; "" if none has.
 *
 * The text is valid until that thread's next failure.
 */
const char *trireme_last_error(void);

/**
 * Caps the threads that one call may use, the caller's included.
 *
 * 0 restores the default: the environment variable TRIREME_THREADS, else one for each processor.
 * Only large inputs use threads, none outlives its call, and results are the same for any count.
 * Fails if `count` is negative.
 */
trireme_status trireme_set_threads(int count);

/* ---- Triangulation ---- */

/* ---- World meshes ---- */



/* ---- Models ---- */



#ifdef __cplusplus
}
#endif

#endif
