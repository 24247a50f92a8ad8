/* What the classes of objects share.
 *
 * A class has no data: a pointer to it is the pointer that the C functions take. So, as in
 * Performer, objects are made with new, and never on the stack, as members or in arrays.
 */
#ifndef TRIREME_PERFORMER_PFOBJECT_H
#define TRIREME_PERFORMER_PFOBJECT_H

#include "../pr.h"

#if PF_CPLUSPLUS_API

/* Without memory, new raises a notice and gives NULL. */
#if __cplusplus >= 201103L
#define TRIREME_PF_NOEXCEPT noexcept
#else
#define TRIREME_PF_NOEXCEPT throw()
#endif

/* `new T`, `new(arena) T` and `delete`, for the class that the C function `create` makes. */
#define TRIREME_PF_NEW_AND_DELETE(create)                                                          \
    static void *operator new(size_t) TRIREME_PF_NOEXCEPT { return create(0); }                    \
    static void *operator new(size_t, void *arena) TRIREME_PF_NOEXCEPT { return create(arena); }   \
    static void operator delete(void *object) { if (object) pfDelete(object); }                    \
    static void operator delete(void *object, void *) { pfDelete(object); }

class pfObject {
public:
    int ref() { return pfRef(this); }
    int unref() { return pfUnref(this); }
    int getRef() const { return pfGetRef(this); }
    int checkDelete() { return pfDelete(this); }
    int unrefDelete() { return pfUnrefDelete(this); }

protected:
    pfObject() {}

private:
    pfObject(const pfObject &);
    pfObject &operator=(const pfObject &);
    static void *operator new[](size_t);
};

#endif

#endif
