// sequences OURS: seeded random calls, beside libGLU.
#include "sequences.h"

#include <random>

int main(int, char **arguments) {
    const Library ours(arguments[1]), original("libGLU.so.1");
    std::mt19937 random(2027);
    for (int round = 0; round < 3000; round++) {
        std::vector<uint8_t> bytes(random() % 300);
        for (uint8_t &byte : bytes) byte = uint8_t(random());
        compare_sequences(ours, original, bytes.data(), bytes.size());
    }
}
