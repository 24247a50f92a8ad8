/* Loads a caller's shared library, runs its job on a thread, and unloads it before that thread ends. */
#include <dlfcn.h>
#include <pthread.h>

static void *run(void *path) {
    int (*job)(void), failed;
    void *plugin = dlopen(path, RTLD_NOW);
    if (!plugin) return path;
    *(void **)&job = dlsym(plugin, "job");
    failed = job();
    return dlclose(plugin) || failed ? path : 0;
}

int main(int argc, char **argv) {
    for (int round = 0; round < 2; round++) {
        pthread_t thread;
        void *failed;
        if (pthread_create(&thread, 0, run, argv[argc - 1]) || pthread_join(thread, &failed) || failed) return 1;
    }
    return 0;
}
