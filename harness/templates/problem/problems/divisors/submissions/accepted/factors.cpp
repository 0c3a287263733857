// The sum is a product, with one factor for each prime that divides the number.
#include <iostream>

// Divides each prime out as it is found, so what remains at the end is 1 or a prime.
long long divisor_sum(long long rest) {
    long long product = 1;
    for (long long prime = 2; prime * prime <= rest; prime++) {
        long long powers = 1;
        for (; rest % prime == 0; rest /= prime) {
            powers = powers * prime + 1;
        }
        product *= powers;
    }
    return rest > 1 ? product * (rest + 1) : product;
}

int main() {
    int count;
    std::cin >> count;
    for (long long number; std::cin >> number;) {
        std::cout << divisor_sum(number) << '\n';
    }
}
