#include <stdio.h>

int main(void) {
    int count;
    scanf("%d", &count);
    while (count--) {
        long long n, s = 0;
        scanf("%lld", &n);
        for (long long d = 1; d <= n; d++)
            if (n % d == 0) s += d;
        printf("%lld\n", s);
    }
}
