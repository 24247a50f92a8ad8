/* LtData, the controls, and the library's life from before LiInitialise to the exit handlers. */
#include "support.h"

static LtData control(LtEnum which) {
    LtData value;
    OK(LiControlGet(which, &value));
    return value;
}

static void data_keeps_a_value_and_its_type(void) {
    LtData data, *made = LiDataCreate();
    LtPoint point;
    LiPointInitialise(point, 1, 2, 3);
    CHECK(point[0] == 1 && point[1] == 2 && point[2] == 3);

    LiDataSetEnum(&data, -5);
    CHECK(LiDataGetEnum(&data) == -5 && LiDataGetNat32(&data) == (LtNat32)-5);
    LiDataSetBoolean(&data, TRUE);
    CHECK(LiDataGetBoolean(&data) == TRUE && LiDataGetEnum(&data) == 1);
    LiDataSetNat32(&data, 9);
    CHECK(LiDataGetNat32(&data) == 9 && LiDataGetBoolean(&data));
    CHECK_REFUSED(LiDataGetDouble(&data) == 0, "not a Float or Double");
    LiDataSetFloat(&data, 0.1f);
    CHECK(LiDataGetFloat(&data) == 0.1f && LiDataGetDouble(&data) == 0.1f);
    LiDataSetDouble(&data, 0.1);
    CHECK(LiDataGetFloat(&data) == 0.1f && LiDataGetDouble(&data) == 0.1);
    CHECK_REFUSED(LiDataGetNat32(&data) == 0, "holds a Float or Double");
    LiDataSetGenericPtr(&data, made);
    CHECK(LiDataGetGenericPtr(&data) == made);
    CHECK_REFUSED(!LiDataGetFloatPtr(&data), "not a FloatPtr");
    LiDataSetFloatPtr(&data, point);
    CHECK(LiDataGetFloatPtr(&data) == point);
    CHECK_REFUSED(!LiDataGetDoublePtr(&data), "not a DoublePtr");
    LiDataSetDoublePtr(&data, made);
    CHECK(LiDataGetDoublePtr(&data) == (void *)made);
    CHECK_REFUSED(!LiDataGetGenericPtr(&data), "not a GenericPtr");

    CHECK_REFUSED(!LiDataGetEnum(made), "no value");
    REFUSED(LiDataDestroy(&data), "not from LiDataCreate");
    OK(LiDataDestroy(made));
    REFUSED(LiDataDestroy(made), "destroyed");
}

static void controls_have_their_defaults(void) {
    const LtData refinement = control(LI_CONTROL_MESHING_REFINEMENT), angle = control(LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE);
    const LtData limit = control(TRIREME_CONTROL_TRIANGLE_LIMIT), version = control(LI_CONTROL_VERSION_NUMBER);
    CHECK(!LiDataGetGenericPtr(&refinement) && LiDataGetFloat(&angle) == 0.1f && LiDataGetNat32(&limit) == 200000000);
    char text[40];
    const LtNat32 packed = LiDataGetNat32(&version);
    sprintf(text, "%u.%u.%u", LiVersionGetMajor(packed), LiVersionGetMinor(packed), LiVersionGetBuild(packed));
    CHECK(!strcmp(text, VERSION));
    CHECK(tiles(triangulated(ell(), LI_TRIANGULATE_DEFAULT), 3, 8, 0));
}

static void terminating_ends_handles_and_resets_controls(void) {
    LtMeshingRefinement refinement = REFINEMENT(LI_TRIANGULATE_POLY_COUNT, .count = 50);
    LtPrim prim = ell();
    LtData *data = LiDataCreate();
    OK(trireme_prim_set_active(prim, TRUE));
    OK(LiControlSet(LI_CONTROL_MESHING_REFINEMENT, pointer(refinement)));
    OK(LiControlSet(LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE, number(2)));
    OK(LiControlSet(TRIREME_CONTROL_TRIANGLE_LIMIT, integer(3)));
    OK(LiInitialise());
    *data = control(LI_CONTROL_MESHING_REFINEMENT);
    CHECK(LiDataGetGenericPtr(data) == refinement);
    *data = control(LI_CONTROL_SIMPLIFY_ANGLE_TOLERANCE);
    CHECK(LiDataGetFloat(data) == 2);
    *data = control(TRIREME_CONTROL_TRIANGLE_LIMIT);
    CHECK(LiDataGetNat32(data) == 3 && LiExecute(LI_EXECUTE_TRIANGULATE) == LI_STATUS_ERROR);

    OK(LiTerminate());
    OK(LiTerminate());
    OK(LiExecute(LI_EXECUTE_TRIANGULATE));
    CHECK(LiDataDestroy(data) == LI_STATUS_ERROR);
    controls_have_their_defaults();
    for (int at = 0; at < 100; at++) CHECK(ell() != prim && LiMeshingRefinementCreate() != refinement);
    CHECK(LiPrimitiveDestroy(prim) == LI_STATUS_ERROR && LiMeshingRefinementDestroy(refinement) == LI_STATUS_ERROR);
}

static LtPrim survivor;

static void at_exit(void) {
    CHECK(tiles(triangulated(survivor, LI_TRIANGULATE_DEFAULT), 3, 8, 0) && trireme_prim_polygon_count(survivor) == 6);
    OK(LiPrimitiveDestroy(survivor));
    terminating_ends_handles_and_resets_controls();
    OK(LiTerminate());
}

int main(void) {
    CHECK(!*trireme_last_error() && LI_STATUS_OK == 0);
    CHECK(!LiStatusFail(LI_STATUS_OK) && !LiStatusFail(LI_STATUS_WARNING));
    CHECK(LiStatusFail(LI_STATUS_ERROR) && LiStatusFail(LI_STATUS_INTERRUPT));
    atexit(at_exit);
    controls_have_their_defaults();
    data_keeps_a_value_and_its_type();
    terminating_ends_handles_and_resets_controls();
    survivor = ell();
    OK(LiControlSet(LI_CONTROL_MESHING_REFINEMENT, pointer(REFINEMENT(.pre_split = TRUE, .length = 1))));
    return 0;
}
