/* Vectors and matrices as classes, laid out as C's arrays are. */

/* First, and outside the guard: it selects the classes, and then includes this file. */
#include "../pr.h"

#if PF_CPLUSPLUS_API && !defined(TRIREME_PERFORMER_PFLINMATH_H)
#define TRIREME_PERFORMER_PFLINMATH_H

/* pr.h describes these, after it has included this file. */
extern "C" void *pfMalloc(size_t size, void *arena);
extern "C" int trireme_pf_try_free(void *block);

#if __cplusplus >= 201103L
#define TRIREME_PF_NOEXCEPT noexcept
#else
#define TRIREME_PF_NOEXCEPT throw()
#endif

/* If GCC inlined only one of a pair of operators, it would warn that they do not match. */
#ifdef __GNUC__
#define TRIREME_PF_OPERATOR __attribute__((noinline)) static
#else
#define TRIREME_PF_OPERATOR static
#endif

/* `new (arena)` gives a pfMalloc block, or NULL. Plain `new` is the global one. `delete` takes either. */
#define TRIREME_PF_ARENA_OPERATORS(NEW, DELETE)                                              \
    TRIREME_PF_OPERATOR void *operator NEW(size_t size) { return ::operator NEW(size); }     \
    TRIREME_PF_OPERATOR void *operator NEW(size_t size, void *arena) TRIREME_PF_NOEXCEPT {   \
        return pfMalloc(size, arena);                                                        \
    }                                                                                        \
    TRIREME_PF_OPERATOR void operator DELETE(void *block) {                                  \
        if (!trireme_pf_try_free(block)) ::operator DELETE(block);                           \
    }                                                                                        \
    TRIREME_PF_OPERATOR void operator DELETE(void *block, void *) { trireme_pf_try_free(block); }
#define TRIREME_PF_ALLOCATION TRIREME_PF_ARENA_OPERATORS(new, delete) TRIREME_PF_ARENA_OPERATORS(new[], delete[])

struct pfVec2 {
    float vec[2];

    TRIREME_PF_ALLOCATION
    pfVec2() {}
    pfVec2(float x, float y) { set(x, y); }
    void set(float x, float y) { vec[0] = x, vec[1] = y; }
    float &operator[](int i) { return vec[i]; }
    const float &operator[](int i) const { return vec[i]; }
};

struct pfVec3 {
    float vec[3];

    TRIREME_PF_ALLOCATION
    pfVec3() {}
    pfVec3(float x, float y, float z) { set(x, y, z); }
    void set(float x, float y, float z) { vec[0] = x, vec[1] = y, vec[2] = z; }
    void copy(const pfVec3 &v) { *this = v; }
    float &operator[](int i) { return vec[i]; }
    const float &operator[](int i) const { return vec[i]; }
};

struct pfVec4 {
    float vec[4];

    TRIREME_PF_ALLOCATION
    pfVec4() {}
    pfVec4(float x, float y, float z, float w) { set(x, y, z, w); }
    void set(float x, float y, float z, float w) { vec[0] = x, vec[1] = y, vec[2] = z, vec[3] = w; }
    float &operator[](int i) { return vec[i]; }
    const float &operator[](int i) const { return vec[i]; }
};

/* Points are rows: p' = p * M, and M[3] is the translation. */
struct pfMatrix {
    float mat[4][4];

    TRIREME_PF_ALLOCATION
    pfMatrix() {}
    pfMatrix(float a00, float a01, float a02, float a03, float a10, float a11, float a12, float a13,
             float a20, float a21, float a22, float a23, float a30, float a31, float a32, float a33) {
        const float rows[16] = {a00, a01, a02, a03, a10, a11, a12, a13,
                                a20, a21, a22, a23, a30, a31, a32, a33};
        set(rows);
    }
    /* From 16 values, row by row. */
    void set(const float *rows) {
        for (int i = 0; i < 16; i++) mat[i / 4][i % 4] = rows[i];
    }
    void makeIdent() { makeScale(1, 1, 1); }
    void makeScale(float x, float y, float z) {
        *this = pfMatrix(x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1);
    }
    void makeTrans(float x, float y, float z) {
        *this = pfMatrix(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1);
    }
    float *operator[](int row) { return mat[row]; }
    const float *operator[](int row) const { return mat[row]; }
};

#endif
