// Takes each course as soon as all that it needs have been taken.
#include <iostream>
#include <vector>

std::vector<std::vector<int>> needs;
std::vector<bool> is_taken;

void take(int course) {
    if (!is_taken[course]) {
        is_taken[course] = true;
        for (int earlier : needs[course]) {
            take(earlier);
        }
        std::cout << course << '\n';
    }
}

// Reads the rules backwards, as what each course waits for.
int main() {
    int courses, rules;
    std::cin >> courses >> rules;
    needs.resize(courses + 1);
    is_taken.resize(courses + 1);
    for (int first, second; std::cin >> first >> second;) {
        needs[second].push_back(first);
    }
    for (int course = 1; course <= courses; course++) {
        take(course);
    }
}
