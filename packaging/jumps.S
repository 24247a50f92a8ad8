/* For archive.sh: defines each of NAMES as a jump to __trireme_NAME. They are weak, so that a
   vendor's archive that has only some of them does not clash. */
#ifdef __aarch64__
#define JUMP b
#else
#define JUMP jmp
#endif

    .text
    .irp name, NAMES
    .weak \name
    .hidden __trireme_\name
    .type \name, %function
\name:
    JUMP __trireme_\name
    .size \name, . - \name
    .endr

    .section .note.GNU-stack, "", %progbits
