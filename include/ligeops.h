/* The same as <li/ligeops.h>. */
#include "li/ligeops.h"
