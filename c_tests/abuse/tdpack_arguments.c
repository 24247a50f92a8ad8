/* Each argument of each Fortran routine in turn is NULL, and then each odd number, with traps on.
   The arrays are as long as they are said to be, so a memory checker sees any step outside them. */
#define _GNU_SOURCE
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <math.h>

#include "jobs.h"

enum { MOST_ARGUMENTS = 17, ROOM = 60, GIVEN = 2 };

/* Fortran passes only addresses, and the length of a name after them. Callees ignore any extras. */
typedef void Routine(void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *, void *,
                     void *, void *, void *, void *, void *);
Routine tdsetr_, tdseti_, tdgetr_, tdgeti_, tdinit_, tdprpt_, tdpara_, tdprpa_, tdprpi_, tdstri_, tditri_, tdmtri_,
    tdttri_, tdctri_, tdsort_, tdotri_;

/* A letter for each argument:
     p a parameter's name    r a real    - and + the least and greatest of a box    i an integer
     a an array of 8 reals   2 its length each way    o room for output
     L the list    M its room    N its count */
static const struct { const char *name; Routine *call; const char *arguments; } ROUTINES[] = {
    {"TDSETR", tdsetr_, "pr"}, {"TDSETI", tdseti_, "pi"}, {"TDGETR", tdgetr_, "po"}, {"TDGETI", tdgeti_, "po"},
    {"TDINIT", tdinit_, "rr+---rr-r"}, {"TDPRPT", tdprpt_, "rrroo"}, {"TDPARA", tdpara_, "rrr+rrr+r"},
    {"TDPRPA", tdprpa_, "rroo"}, {"TDPRPI", tdprpi_, "rroo"}, {"TDSTRI", tdstri_, "a2a2a2LMNi"},
    {"TDITRI", tditri_, "a2a2a2a22rLMNi"}, {"TDMTRI", tdmtri_, "irrrrLMNi---+++"},
    {"TDTTRI", tdttri_, "aaa2irrLMNi---+++"}, {"TDCTRI", tdctri_, "LMNir"}, {"TDSORT", tdsort_, "a2io"},
    {"TDOTRI", tdotri_, "LMNooi"},
};

static const float ODD_REALS[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e-45f, -1e-30f, 0, 1e20f};
static const int ODD_INTEGERS[] = {INT_MIN, -5, -1, 0, 1, 5, INT_MAX};
static const float CROSSING[10 * GIVEN] = {-2, -2, 0, 2, -2, 0, 0, 2, 0, 1, 0, 0, -1, 1, 1, 1, 0, -1, 1, 2};

static void *block(size_t size, const void *start, size_t given) { return memcpy(calloc(size, 1), start, given); }

static void *usual(char kind) {
    switch (kind) {
        case 'p': return block(3, "FOV", 3);
        case 'r': case '-': case '+': return block(4, &(float){kind == 'r' ? 0.5f : kind == '-' ? -1 : 3}, 4);
        case 'a': return block(32, (float[]){0, 2, 1, 0, 1, 1, 0, 1}, 32);
        case 'o': return block(8 * ROOM, "", 0);
        case 'L': return block(40 * ROOM, CROSSING, sizeof CROSSING);
        default: return block(4, &(int){kind == 'i' ? 1 : kind == 'M' ? ROOM : 2}, 4);
    }
}

/* Gives `argument` its odd value of this `rank`, if it has one. No count claims more than there is. */
static int make_odd(void *argument, char kind, size_t rank) {
    if (strchr("r-+aL", kind) && rank < sizeof ODD_REALS / sizeof *ODD_REALS)
        return memcpy((float *)argument + (strchr("aL", kind) ? 1 : 0), &ODD_REALS[rank], 4) != NULL;
    if (!strchr("i2MN", kind) || rank >= sizeof ODD_INTEGERS / sizeof *ODD_INTEGERS) return 0;
    return (strchr("iN", kind) || ODD_INTEGERS[rank] < 2) && memcpy(argument, &ODD_INTEGERS[rank], 4);
}

/* Calls a routine with the argument at `place` odd, or NULL if `rank` is -1. Returns 0 past the last rank. */
static int try_call(size_t routine, size_t place, int rank) {
    const char *kinds = ROUTINES[routine].arguments, *list = strchr(kinds, 'L');
    void *all[MOST_ARGUMENTS] = {0}, *v[MOST_ARGUMENTS];
    for (size_t at = 0; kinds[at]; at++) all[at] = usual(kinds[at]);
    const int exists = rank < 0 || make_odd(all[place], kinds[place], (size_t)rank);
    if (exists) {
        const int *count = list ? all[list - kinds + 2] : &(int){0}, before = *count;
        memcpy(v, all, sizeof v);
        if (*kinds == 'p') v[2] = (void *)3;
        if (rank < 0) v[place] = NULL;
        fprintf(stderr, "%s, argument %zu, value %d\n", ROUTINES[routine].name, place + 1, rank);
        forget_failures();
        ROUTINES[routine].call(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10], v[11], v[12], v[13],
                               v[14], v[15], v[16]);
        const char *error = trireme_last_error();
        /* The exact order has no use for RTWK. */
        if (rank < 0 && !(ROUTINES[routine].call == tdotri_ && place == 3)) CHECK(strstr(error, " is NULL"));
        if (has_failed()) CHECK(strstr(error, ROUTINES[routine].name) == error && !strstr(error, "internal") && *count == before);
        else CHECK(*count == before || (*count > before && *count <= ROOM));
    }
    for (size_t at = 0; kinds[at]; at++) free(all[at]);
    return exists;
}

int main(void) {
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    for (size_t routine = 0; routine < sizeof ROUTINES / sizeof *ROUTINES; routine++) {
        c_tdsetr("FOV", 20);
        prepare(SMALL);
        for (size_t place = 0; ROUTINES[routine].arguments[place]; place++)
            for (int rank = -1; try_call(routine, place, rank); rank++) {}
    }
    return 0;
}
