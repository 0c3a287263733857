// Tries every number, which takes too long for the large cases.
#include <stdio.h>

int main(void) {
    long long number;
    scanf("%*d");
    while (scanf("%lld", &number) == 1) {
        long long sum = 0;
        for (long long divisor = 1; divisor <= number; divisor++) {
            sum += number % divisor == 0 ? divisor : 0;
        }
        printf("%lld\n", sum);
    }
}
