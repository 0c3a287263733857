// Counts the root of a square twice.
#include <stdio.h>

long long divisor_sum(long long number) {
    long long sum = 0;
    for (long long small = 1; small * small <= number; small++) {
        if (number % small == 0) {
            sum += small + number / small;
        }
    }
    return sum;
}

int main(void) {
    long long number;
    scanf("%*d");
    while (scanf("%lld", &number) == 1) {
        printf("%lld\n", divisor_sum(number));
    }
}
