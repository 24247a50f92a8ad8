/* Which criteria apply: the lookup, attachment, the active list and lists of refinements. */
#include "support.h"

static void set_global(LtMeshingRefinement refinement) { OK(LiControlSet(LI_CONTROL_MESHING_REFINEMENT, pointer(refinement))); }
static size_t count(LtPrim prim) { return triangulated(prim, LI_TRIANGULATE_DEFAULT).triangles; }

/* An L with a value of its own for one criterion. */
static LtPrim ell_with(LtMeshingCriterion criterion, const LtData *value) {
    LtMeshingRefinement own = LiMeshingRefinementCreate();
    OK(LiMeshingRefinementSetCriterion(own, criterion, value));
    return attach(ell(), own);
}

static void criteria_are_set_read_and_unset(void) {
    const struct {
        LtMeshingCriterion criterion;
        LtNat32 value;
    } cases[] = {{LI_MESH_CRIT_METHOD, LI_TRIANGULATE_DEFAULT}, {LI_MESH_CRIT_EDGE_SWAPPING, LI_EDGE_SWAP_NEW},
                 {LI_MESH_CRIT_MAX_EDGE_VERTS, FALSE}, {LI_MESH_CRIT_MAX_EDGE_LENGTH, 7}, {LI_MESH_CRIT_POLY_COUNT, UINT32_MAX}};
    LtMeshingRefinement refinement = LiMeshingRefinementCreate();
    for (size_t at = 0; at < COUNT(cases); at++) {
        const LtMeshingCriterion criterion = cases[at].criterion;
        const int is_length = criterion == LI_MESH_CRIT_MAX_EDGE_LENGTH;
        LtData data = is_length ? *number(cases[at].value) : *integer(cases[at].value);
        CHECK(LiMeshingRefinementCriterionState(refinement, criterion) == LI_STATE_NOT_SET);
        OK(LiMeshingRefinementSetCriterion(refinement, criterion, &data));
        LiDataSetGenericPtr(&data, NULL);
        CHECK(LiMeshingRefinementCriterionState(refinement, criterion) == LI_STATE_SET);
        OK(LiMeshingRefinementGetCriterion(refinement, criterion, &data));
        CHECK((is_length ? LiDataGetDouble(&data) : LiDataGetNat32(&data)) == cases[at].value);
        OK(LiMeshingRefinementUnSetCriterion(refinement, criterion));
        OK(LiMeshingRefinementUnSetCriterion(refinement, criterion));
        CHECK(LiMeshingRefinementCriterionState(refinement, criterion) == LI_STATE_NOT_SET);
        REFUSED(LiMeshingRefinementGetCriterion(refinement, criterion, &data), "not set");
    }
}

static void each_criterion_is_looked_up_by_itself(void) {
    const LtEnum methods[] = {LI_TRIANGULATE_DEFAULT, LI_TRIANGULATE_SIMPLE, LI_TRIANGULATE_POLY_COUNT, LI_TRIANGULATE_MAX_EDGE_LENGTH};
    for (size_t at = 0; at < COUNT(methods); at++) CHECK(triangulated(ell(), methods[at]).triangles == 4);
    CHECK(triangulated(rhombus(0), LI_TRIANGULATE_DEFAULT).illegal_edges == 1);

    /* Pre-splitting the L at 1 gives 6 triangles, and at a half 14. */
    set_global(REFINEMENT(LI_TRIANGULATE_SIMPLE, LI_EDGE_SWAP_ALL, TRUE, 1, 50));
    CHECK(count(ell()) == 6 && count(attach(ell(), LiMeshingRefinementCreate())) == 6);
    CHECK(count(ell_with(LI_MESH_CRIT_MAX_EDGE_LENGTH, number(0.5))) == 14);
    CHECK(count(ell_with(LI_MESH_CRIT_MAX_EDGE_LENGTH, number(INFINITY))) == 4);
    CHECK(count(ell_with(LI_MESH_CRIT_MAX_EDGE_VERTS, integer(FALSE))) == 4);
    CHECK(count(ell_with(LI_MESH_CRIT_METHOD, integer(LI_TRIANGULATE_POLY_COUNT))) / 2 == 25);
    CHECK(triangulated(ell_with(LI_MESH_CRIT_POLY_COUNT, integer(20)), LI_TRIANGULATE_POLY_COUNT).triangles / 2 == 10);
    CHECK(triangulated(ell_with(LI_MESH_CRIT_POLY_COUNT, integer(0)), LI_TRIANGULATE_POLY_COUNT).triangles == 6);
    CHECK(MESHED(rhombus(0), .length = 99).illegal_edges == 0);
    CHECK(MESHED(rhombus(0), .swapping = LI_EDGE_SWAP_NONE, .length = 99).illegal_edges == 1);

    /* The argument beats both levels, and DEFAULT as a criterion passes the question on. */
    set_global(REFINEMENT(LI_TRIANGULATE_POLY_COUNT, .count = 50));
    CHECK(triangulated(ell_with(LI_MESH_CRIT_METHOD, integer(LI_TRIANGULATE_POLY_COUNT)), LI_TRIANGULATE_SIMPLE).triangles == 4);
    CHECK(count(ell_with(LI_MESH_CRIT_METHOD, integer(LI_TRIANGULATE_DEFAULT))) / 2 == 25);
    set_global(REFINEMENT(LI_TRIANGULATE_DEFAULT, .count = 50));
    CHECK(count(ell()) == 4);
    set_global(NULL);
}

static void refinements_are_held_by_reference(void) {
    LtMeshingRefinement own = REFINEMENT(.length = 2), global = LiMeshingRefinementCreate();
    LtPrim first = attach(ell(), own), second = attach(ell(), own), detached = attach(ell(), own);
    set_global(global);
    CHECK(count(ell()) == 4);
    OK(LiMeshingRefinementSetCriterion(own, LI_MESH_CRIT_MAX_EDGE_LENGTH, number(0.5)));
    OK(LiMeshingRefinementSetCriterion(global, LI_MESH_CRIT_MAX_EDGE_LENGTH, number(1)));
    OK(LiMeshingRefinementSetCriterion(global, LI_MESH_CRIT_MAX_EDGE_VERTS, integer(TRUE)));
    CHECK(count(first) == 14 && count(attach(detached, NULL)) == 6);

    /* The values outlive the handles, also when newer refinements take their place. */
    OK(LiMeshingRefinementDestroy(own));
    OK(LiMeshingRefinementDestroy(global));
    CHECK(REFINEMENT(.length = 9) != global && REFINEMENT(.length = 9) != own);
    CHECK(count(second) == 14 && count(ell()) == 6);
    set_global(NULL);

    /* A new primitive inherits nothing from a destroyed one. */
    OK(LiPrimitiveDestroy(attach(ell(), REFINEMENT(.pre_split = TRUE, .length = 1))));
    CHECK(count(ell()) == 4);
}

static void execute_takes_the_active_list(void) {
    OK(LiExecute(LI_EXECUTE_TRIANGULATE));
    LtPrim idle = ell(), removed = ell(), destroyed = ell(), active = attach(ell(), REFINEMENT(.pre_split = TRUE, .length = 1));
    LtPrim joining[] = {removed, destroyed, active, active};
    for (size_t at = 0; at < COUNT(joining); at++) OK(trireme_prim_set_active(joining[at], TRUE));
    OK(trireme_prim_set_active(removed, FALSE));
    OK(trireme_prim_set_active(idle, FALSE));
    OK(LiPrimitiveDestroy(destroyed));
    LtPrim later = ell();
    OK(LiExecute(LI_EXECUTE_TRIANGULATE));
    CHECK(same(idle, ell()) && same(removed, idle) && same(later, idle));

    /* A second pass would have pre-split the diagonals too. */
    CHECK(tiles(survey(active), 3, 8, 0) && trireme_prim_polygon_count(active) == 6);

    LtPrim greedy = attach(ell(), REFINEMENT(LI_TRIANGULATE_POLY_COUNT, .count = UINT32_MAX)), surface = trireme_prim_create_surface();
    LtPrim order[] = {surface, greedy, later, surface};
    for (size_t at = 0; at < COUNT(order); at++) OK(trireme_prim_set_active(order[at], TRUE));
    REFUSED(LiExecute(LI_EXECUTE_TRIANGULATE), "not a polygon or mesh");
    CHECK(same(greedy, idle) && tiles(survey(later), 3, 8, 0));
    OK(trireme_prim_set_active(surface, FALSE));
    OK(trireme_prim_set_active(surface, TRUE));
    REFUSED(LiExecute(LI_EXECUTE_TRIANGULATE), "limit");
}

static void a_long_active_list_reports_its_first_failure(void) {
    static LtPrim prims[3000];
    OK(LiTerminate());
    OK(trireme_set_threads(3));
    for (size_t at = 0; at < COUNT(prims); at++)
        OK(trireme_prim_set_active(prims[at] = at % 1000 == 700 ? trireme_prim_create_surface() : ell(), TRUE));
    REFUSED(LiExecute(LI_EXECUTE_TRIANGULATE), "active primitive 700:");
    for (size_t at = 0; at < COUNT(prims); at++) CHECK(at % 1000 == 700 || tiles(survey(prims[at]), 3, 8, 0));
    OK(trireme_set_threads(0));
}

static void a_hierarchy_equals_the_separate_calls(void) {
    set_global(REFINEMENT(LI_TRIANGULATE_POLY_COUNT, LI_EDGE_SWAP_NEW, .count = 90));
    struct LtGrefNode third = {REFINEMENT(LI_TRIANGULATE_MAX_EDGE_LENGTH, LI_EDGE_SWAP_ALL, .length = 0.3), NULL};
    struct LtGrefNode second = {NULL, &third}, first = {REFINEMENT(.count = 30), &second};
    LtMeshingRefinement attached = REFINEMENT(.pre_split = TRUE, .length = 0.1);
    LtPrim together = attach(cube(), attached), apart = cube();
    OK(LiPrimitiveHierarchicalTriangulate(together, &first));
    for (LtGref node = &first; node; node = node->next) count(attach(apart, node->item));
    CHECK(same(together, apart) && survey(together).longest <= 0.3);
    CHECK(count(together) == count(attach(apart, attached)) && same(together, apart));

    LtPrim prim = attach(ell(), REFINEMENT(.count = 10));
    const double *positions = trireme_prim_positions(prim);
    OK(LiPrimitiveHierarchicalTriangulate(prim, NULL));
    third.next = &second;
    REFUSED(LiPrimitiveHierarchicalTriangulate(prim, &first), "cycle");
    third = (struct LtGrefNode){REFINEMENT(.count = UINT32_MAX), NULL};
    REFUSED(LiPrimitiveHierarchicalTriangulate(prim, &first), "limit");
    OK(LiMeshingRefinementDestroy(third.item));
    REFUSED(LiPrimitiveHierarchicalTriangulate(prim, &first), "destroyed");
    CHECK(same(prim, ell()) && trireme_prim_positions(prim) == positions && count(prim) / 2 == 5);
}

int main(void) {
    criteria_are_set_read_and_unset();
    each_criterion_is_looked_up_by_itself();
    refinements_are_held_by_reference();
    execute_takes_the_active_list();
    a_long_active_list_reports_its_first_failure();
    a_hierarchy_equals_the_separate_calls();
    return LiTerminate();
}
