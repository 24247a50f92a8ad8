/* For archive.sh and elf.sh: defines each of NAMES as a jump to __trireme_NAME. They are weak, so that a
   vendor's archive that has only some of them does not clash. Each has a section of its own, so
   that --gc-sections drops the code of those that a program does not call. */
#if defined __aarch64__ || defined __arm__
#define JUMP b
#else
#define JUMP jmp
#endif

    .irp name, NAMES
    .section .text.jump.\name, "ax", %progbits
    .p2align 2
    .weak \name
    .hidden __trireme_\name
    .type \name, %function
\name:
    JUMP __trireme_\name
    .size \name, . - \name
    .endr

    .section .note.GNU-stack, "", %progbits
