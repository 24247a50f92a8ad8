/* glibc's calls for floating-point traps, for the tests that use them, on MinGW. */
#include <xmmintrin.h>

/* The FE_ values are MXCSR's flag bits, and each trap is masked by the bit 7 places above its flag. */
static __inline int fegetexcept(void) { return (int)(~_mm_getcsr() >> 7 & 0x3d); }

static __inline int set_traps(int traps) {
    const int before = fegetexcept();
    _mm_setcsr((_mm_getcsr() | 0x3du << 7) & ~((unsigned)traps << 7));
    return before;
}

static __inline int feenableexcept(int traps) { return set_traps(fegetexcept() | (traps & 0x3d)); }
static __inline int fedisableexcept(int traps) { return set_traps(fegetexcept() & ~traps); }
