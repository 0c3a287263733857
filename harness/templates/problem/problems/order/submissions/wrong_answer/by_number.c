// Ignores the rules.
#include <stdio.h>

int main(void) {
    int courses;
    scanf("%d", &courses);
    for (int course = 1; course <= courses; course++) {
        printf("%d\n", course);
    }
}
