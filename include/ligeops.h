/* Generated from src/capi by `make headers`. */
/* The same as <li/ligeops.h>. */
#include "li/ligeops.h"
