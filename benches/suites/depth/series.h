/* Times a series of inputs. Both libraries get the same series, and neither sees one input twice in a row. */
#ifndef SERIES_H
#define SERIES_H

#include "bench.h"

/* The mean, over the inputs, of the best time of `work` on each. `prepare` makes an input, off the clock.
   The series is long if `size` is small, or the processor would learn its branches. It is run for
   0.2 s, and at least twice unless that takes 4 s. */
static inline double series_seconds(int size, void (*prepare)(int input), void (*work)(void)) {
    enum { LONGEST = 64 };
    const int inputs = size < 5000 ? LONGEST : 3;
    double began = now(), best[LONGEST], sum = 0;
    for (int round = 0; now() - began < (round < 2 ? 4.0 : 0.2); round++)
        for (int input = 0; input < inputs; input++) {
            prepare(input);
            const double start = now();
            work();
            const double seconds = now() - start;
            if (round == 0 || seconds < best[input]) best[input] = seconds;
        }
    for (int input = 0; input < inputs; input++) sum += best[input];
    return sum / inputs;
}

#endif
