/* The base of the mesh, geoset and geostate classes.
 *
 * Objects may be subclassed, and may live anywhere. pfDelete destroys those that `new` made, and
 * returns 0 for the rest. A class with several bases must list the Performer one first.
 */
#ifndef TRIREME_PERFORMER_PFOBJECT_H
#define TRIREME_PERFORMER_PFOBJECT_H

#include "../pr.h"

#if PF_CPLUSPLUS_API

class pfObject {
public:
    /* Without memory, `new` raises a notice and gives NULL. */
    static void *operator new(size_t size) TRIREME_PF_NOEXCEPT { return pfMalloc(size); }
    static void *operator new(size_t size, void *arena) TRIREME_PF_NOEXCEPT { return pfMalloc(size, arena); }
    static void operator delete(void *block) { trireme_pf_try_free(block); }
    static void operator delete(void *block, void *) { trireme_pf_try_free(block); }
    TRIREME_PF_OPERATOR void *operator new[](size_t size) { return ::operator new[](size); }
    TRIREME_PF_OPERATOR void operator delete[](void *block) { ::operator delete[](block); }

    /* The library relies on this being the first virtual function. */
    virtual ~pfObject() { trireme_pf_destruct(this); }

    int ref() { return pfRef(this); }
    int unref() { return pfUnref(this); }
    int unrefGetRef() { return pfUnrefGetRef(this); }
    int getRef() const { return pfGetRef(this); }
    int checkDelete() { return pfDelete(this); }
    int unrefDelete() { return pfUnrefDelete(this); }

protected:
    explicit pfObject(int kind) : trireme_state(NULL) { trireme_pf_construct(this, kind, trireme_delete); }
    void *trireme_state; /* belongs to the library */

private:
    pfObject(const pfObject &);
    pfObject &operator=(const pfObject &);
    static void trireme_delete(void *object) { delete static_cast<pfObject *>(object); }
};

/* Stands in for pfNewMesh and its like in C++, so that their objects work with dynamic_cast. */
template <class T> inline T *trireme_pf_new(void *arena) { return new (arena) T; }

#endif

#endif
