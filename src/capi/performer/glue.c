/* The body of pfNotify, because stable Rust cannot define a function with variable arguments.
   glue.rs joins it to the rest of the library. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void trireme_notify_formatted(int severity, int error, char *message);

/* A text of usual length stays on the stack, so a handler that throws or jumps out leaks nothing.
   A longer one is cut short if there is no memory for it. */
void trireme_notify_variadic(int severity, int error, const char *format, ...) {
    char usual[1024], *longer = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = format ? vsnprintf(usual, sizeof usual, format, arguments) : -1;
    va_end(arguments);
    if (length >= (int)sizeof usual && (longer = malloc((size_t)length + 1))) {
        va_start(arguments, format);
        vsnprintf(longer, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    if (format && length < 0) snprintf(usual, sizeof usual, "%s", format);
    trireme_notify_formatted(severity, error, longer ? longer : format ? usual : NULL);
    free(longer);
}
