/* Succeeds if a library in the process has GLU's tessellator, which this program does not call. */
#include <dlfcn.h>
#include <stddef.h>

int main(void) { return dlsym(dlopen(NULL, RTLD_NOW), "gluNewTess") == NULL; }
