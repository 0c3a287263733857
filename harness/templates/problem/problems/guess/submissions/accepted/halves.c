// Halves the range with each guess.
#include <stdio.h>

// Each guess is flushed, or the judge would never see it.
int main(void) {
    int low = 1, high = 1000;
    char reply[16] = "";
    while (reply[0] != 'c') {
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        scanf("%15s", reply);
        if (reply[0] == 'h') {
            low = guess + 1;
        } else {
            high = guess - 1;
        }
    }
}
