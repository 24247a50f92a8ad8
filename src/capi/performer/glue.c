/* The body of pfNotify, because stable Rust cannot define a function with variable arguments.
   glue.rs joins it to the rest of the library. */
#include <stdarg.h>
#include <stdio.h>

#ifdef _MSC_VER
#include <malloc.h>
#define stack_bytes _alloca
#else
#define stack_bytes __builtin_alloca
#endif

/* A longer text is cut short, so that it cannot overflow the stack. */
enum { LONGEST_TEXT = 32767 };

void trireme_notify_formatted(int severity, int error, char *message);

/* The text is on the stack, so a handler that throws or jumps out leaks nothing. */
void trireme_notify_variadic(int severity, int error, const char *format, ...) {
    if (!format) {
        trireme_notify_formatted(severity, error, NULL);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    /* A format that cannot be applied is shown as it is. */
    const int is_valid = length >= 0;
    if (!is_valid) length = snprintf(NULL, 0, "%s", format);
    const size_t size = (size_t)(length >= 0 && length < LONGEST_TEXT ? length : LONGEST_TEXT) + 1;
    char *text = stack_bytes(size);
    va_start(arguments, format);
    if (is_valid) vsnprintf(text, size, format, arguments);
    else snprintf(text, size, "%s", format);
    va_end(arguments);
    trireme_notify_formatted(severity, error, text);
}
