/* pfNotify, because stable Rust cannot define a function with variable arguments. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* In notify.rs. The shared library does not export it. */
void trireme_performer_notify(int severity, int error, const char *message);

__attribute__((format(printf, 3, 4))) void pfNotify(int severity, int error, const char *format, ...) {
    va_list arguments;
    char *message;
    va_start(arguments, format);
    if (!format || vasprintf(&message, format, arguments) < 0) message = NULL;
    va_end(arguments);
    trireme_performer_notify(severity, error, message ? message : format);
    free(message);
}
