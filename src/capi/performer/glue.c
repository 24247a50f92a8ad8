/* The body of pfNotify, because stable Rust cannot define a function with variable arguments.
   glue.rs joins it to the rest of the library. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void trireme_notify_formatted(int severity, int error, const char *message);

/* If the text cannot be formatted, the notice is the format itself. */
void trireme_notify_variadic(int severity, int error, const char *format, ...) {
    va_list arguments;
    char *message = NULL;
    va_start(arguments, format);
    int length = format ? vsnprintf(NULL, 0, format, arguments) : -1;
    va_end(arguments);
    if (length >= 0 && (message = malloc((size_t)length + 1))) {
        va_start(arguments, format);
        vsnprintf(message, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    trireme_notify_formatted(severity, error, message ? message : format);
    free(message);
}
