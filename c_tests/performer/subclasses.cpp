// Subclasses, objects that `new` did not make, and a notice handler that throws.
#include <Performer/pf/pfMesh.h>
#include <Performer/pr/pfGeoSet.h>
#include <Performer/pr/pfGeoState.h>

#include <stdexcept>
#include <vector>

#include "check.h"

static int destroyed;

template <class Base> struct Counted : Base {
    std::vector<int> values = std::vector<int>(100, 7);
    ~Counted() override { destroyed += values[99] == 7; }
};

static void use(pfMesh *mesh) {
    static pfVec3 a(0, 0, 0), b(1, 0, 0), c(0, 1, 0);
    CHECK(mesh->addTriangle(&a, &b, &c, NULL, 0, NULL) == 0 && mesh->getVertex(2)->getNumNeighbors() == 2);
}

static void every_way_of_deleting_runs_the_destructor() {
    pfMesh *first = new Counted<pfMesh>, *second = new (pfGetSharedArena()) Counted<pfMesh>;
    use(first), use(second);
    CHECK(first->ref() == 1 && pfDelete(first) == 0 && destroyed == 0);
    CHECK(pfUnrefDelete(first) == 1 && destroyed == 1);
    delete second;
    pfGeoSet *gset = new Counted<pfGeoSet>;
    gset->setGState(new Counted<pfGeoState>);
    CHECK(pfDelete(gset) == 1 && destroyed == 4);
}

static void objects_live_anywhere() {
    Counted<pfMesh> local;
    pfGeoState state;
    pfMesh *array = new pfMesh[2];
    use(&local), use(&array[0]), use(&array[1]);
    delete[] array;
    pfGeoSet *gset = new pfGeoSet;
    gset->setGState(&state);
    CHECK(pfDelete(gset) == 1 && state.getRef() == 0 && pfDelete(&local) == 0 && local.getNumFaces() == 1);
}

static void objects_from_the_c_calls_can_be_deleted() {
    pfMesh *mesh = pfNewMesh(NULL);
    CHECK(!dynamic_cast<Counted<pfMesh> *>(mesh));
    delete mesh;
#ifndef __SANITIZE_ADDRESS__ // Sanitized builds also check for type information, which C cannot give.
    mesh = (pfNewMesh)(NULL);
    use(mesh);
    delete mesh;
#endif
}

static void only_vectors_in_an_arena_belong_to_a_geoset() {
    pfVec3 *shared = new (pfGetSharedArena()) pfVec3[3], *own = new pfVec3[3];
    {
        pfGeoSet gset;
        gset.setAttr(PFGS_COORD3, PFGS_PER_VERTEX, shared, NULL);
        gset.setAttr(PFGS_NORMAL3, PFGS_PER_VERTEX, own, NULL);
        CHECK(pfRef(shared) == 2);
    }
    delete[] shared;
    delete[] own;
    delete new (pfGetSharedArena()) pfVec4(1, 2, 3, 4);
    pfFree(pfMalloc(sizeof(ushort) + sizeof(uint)));
}

template <class Call> static bool throws(Call call, const char *text) {
    try {
        call();
    } catch (const std::runtime_error &error) {
        return strstr(error.what(), text);
    }
    return false;
}

static void a_handler_may_throw() {
    pfMesh mesh;
    pfNotifyHandler([](pfNotifyData *notice) { throw std::runtime_error(notice->emsg); });
    CHECK(throws([&] { mesh.getVertex(0); }, "out of range"));
    CHECK(throws([&] { mesh.addTriangle(NULL, NULL, NULL, NULL, 0, NULL); }, "NULL"));
    CHECK(throws([&] { pfDelete(&destroyed); }, "not a live"));
    CHECK(throws([&] { pfNotify(PFNFY_FATAL, PFNFY_PRINT, "number %d", 5); }, "number 5"));
    use(&mesh);
}

int main() {
    every_way_of_deleting_runs_the_destructor();
    objects_live_anywhere();
    objects_from_the_c_calls_can_be_deleted();
    only_vectors_in_an_arena_belong_to_a_geoset();
    a_handler_may_throw();
    return 0;
}
