// Halves the range, but never flushes.
#include <stdio.h>
#include <string.h>

int main(void) {
    char reply[16];
    for (int low = 1, high = 1000; low <= high;) {
        int middle = (low + high) / 2;
        printf("%d\n", middle);
        scanf("%15s", reply);
        if (strcmp(reply, "correct") == 0)
            break;
        if (strcmp(reply, "higher") == 0)
            low = middle + 1;
        else
            high = middle - 1;
    }
}
