/* What TDSORT and TDOTRI promise their callers, with floating-point traps on. */
#define _GNU_SOURCE
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <ncarg/ncargC.h>

#include "check.h"

#define ROOM 8

static const float crossing[2][10] = {{-2, -2, 0, 2, -2, 0, 0, 2, 0, -3.7f}, {0, 0, -1, 0, 1, 1, 0, -1, 1, 70000.5f}};
static float list[ROOM][10], workspace[2 * ROOM];
static int count, order[ROOM];

static void reset(void) {
    for (int k = 0; k < ROOM; k++) list[k][9] = workspace[k] = workspace[ROOM + k] = -1, order[k] = -1;
    memcpy(list, crossing, sizeof crossing);
    count = 2;
}

static int is_untouched(void) { return order[0] == -1 && workspace[0] == -1 && memcmp(list, crossing, sizeof crossing) == 0; }

static void sorts_ties_by_index_and_nans_last(void) {
    float values[] = {NAN, 2, -0.0f, INFINITY, 0, 2, -NAN, -1};
    c_tdsort(values, 8, 0, order);
    CHECK(memcmp(order, (int[]){8, 3, 5, 2, 6, 4, 1, 7}, sizeof order) == 0);
    c_tdsort(values, 8, -5, order);
    CHECK(memcmp(order, (int[]){4, 2, 6, 3, 5, 8, 1, 7}, sizeof order) == 0);
}

static void sorts_by_distance_and_changes_nothing_else(void) {
    reset();
    c_tdotri(*list, ROOM, &count, workspace, order, 0);
    CHECK(order[0] == 1 && order[1] == 2 && order[2] == -1 && workspace[2] == -1 && workspace[ROOM] == -1);
    c_tdotri(*list, ROOM, &count, workspace, order, INT_MIN);
    CHECK(workspace[0] == 122 && workspace[1] == 113 && workspace[ROOM] == 90 && workspace[ROOM + 1] == 74);
    CHECK(count == 2 && memcmp(list, crossing, sizeof crossing) == 0);
}

static void cuts_as_far_as_there_is_room(void) {
    for (int capacity = 2; capacity < ROOM; capacity++) {
        int seen = 0;
        reset();
        c_tdotri(*list, capacity, &count, workspace, order, 1);
        CHECK(count == (capacity < 4 ? capacity : 4));
        CHECK(list[0][9] == 3 && list[1][9] == 70000 && list[count][9] == -1 && order[count] == -1);
        for (int k = 0; k < count; k++) seen |= 1 << (order[k] - 1);
        CHECK(seen == (1 << count) - 1);
    }
}

/* The window is still that of the large view, beside which these triangles only touch. */
static void a_stale_window_hides_no_overflow(void) {
    c_tdseti("SET", 0);
    c_tdinit(3e-6f, 2e-6f, 9e-6f, 0, 0, 0, 0, 1, 0, 0);
    reset();
    for (int k = 0; k < 18; k++) list[k / 9][k % 9] *= 1e-6f;
    c_tdotri(*list, 3, &count, workspace, order, 1);
    CHECK(count == 3);
}

static void keeps_triangles_that_are_not_finite(void) {
    for (int mode = -1; mode <= 1; mode++) {
        reset();
        list[0][1] = NAN, list[1][4] = INFINITY;
        c_tdotri(*list, ROOM, &count, workspace, order, mode);
        CHECK(count == 2 && order[0] * order[1] == 2 && isnan(list[0][1]));
    }
}

static void refuses_bad_arguments(void) {
    reset();
    c_tdsort(NULL, 0, 0, NULL);
    c_tdsort(workspace, -4, 0, order);
    c_tdotri(*list, ROOM, &(int){-1}, workspace, order, 1);
    c_tdotri(*list, -1, &count, workspace, order, 1);
    CHECK(is_untouched() && *trireme_last_error() == 0);
    c_tdsort(NULL, 2, 0, order);
    CHECK_REFUSED(is_untouched(), "rwrk is NULL");
    c_tdsort(workspace, 2, 0, NULL);
    CHECK_REFUSED(is_untouched(), "iwrk is NULL");
    c_tdotri(NULL, ROOM, &count, workspace, order, 1);
    CHECK_REFUSED(is_untouched(), "rtri is NULL");
    c_tdotri(*list, ROOM, NULL, workspace, order, 1);
    CHECK_REFUSED(is_untouched(), "ntri is NULL");
    c_tdotri(*list, ROOM, &count, NULL, order, 0);
    CHECK_REFUSED(is_untouched(), "rtwk is NULL");
    c_tdotri(*list, ROOM, &count, workspace, NULL, 1);
    CHECK_REFUSED(is_untouched(), "itwk is NULL");
    c_tdotri(*list, ROOM, &(int){INT_MAX}, workspace, order, 1);
    CHECK_REFUSED(is_untouched(), "more than mtri");
}

int main(void) {
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    c_tdinit(3, 2, 9, 0, 0, 0, 0, 1, 0, 0);
    sorts_ties_by_index_and_nans_last();
    sorts_by_distance_and_changes_nothing_else();
    cuts_as_far_as_there_is_room();
    keeps_triangles_that_are_not_finite();
    refuses_bad_arguments();
    a_stale_window_hides_no_overflow();
    return 0;
}
