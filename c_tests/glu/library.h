// A GLU library opened by path, so that one program can run ours beside the original.
#ifndef LIBRARY_H
#define LIBRARY_H

#include <GL/glu.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#define REQUIRE(condition)                                                           \
    do {                                                                             \
        if (!(condition)) {                                                          \
            std::fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
            std::abort();                                                            \
        }                                                                            \
    } while (0)

struct Library {
    void *handle;

    explicit Library(const char *path) : handle(dlopen(path, RTLD_NOW | RTLD_LOCAL)) { REQUIRE(handle); }

#define FUNCTION(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(dlsym(handle, #name))
    FUNCTION(gluNewTess);
    FUNCTION(gluDeleteTess);
    FUNCTION(gluTessBeginPolygon);
    FUNCTION(gluTessBeginContour);
    FUNCTION(gluTessVertex);
    FUNCTION(gluTessEndContour);
    FUNCTION(gluTessEndPolygon);
    FUNCTION(gluTessCallback);
    FUNCTION(gluTessProperty);
    FUNCTION(gluGetTessProperty);
    FUNCTION(gluTessNormal);
    FUNCTION(gluBeginPolygon);
    FUNCTION(gluNextContour);
    FUNCTION(gluEndPolygon);
#undef FUNCTION

    // Takes a lambda that captures nothing.
    template <class Callback> void on(GLUtesselator *tess, GLenum which, Callback callback) const {
        gluTessCallback(tess, which, reinterpret_cast<_GLUfuncptr>(+callback));
    }
};

#endif
