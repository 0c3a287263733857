// Accepts any order that has each course once and keeps every rule.
// It is run as `validator input answer feedback/ < output`.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

const int ACCEPT = 42, REJECT = 43;

int main(int, char **arguments) {
    std::ifstream input(arguments[1]);
    // Students see this file. judgemessage.txt is for staff alone.
    std::ofstream message(std::string(arguments[3]) + "teammessage.txt");
    int courses, rules;
    input >> courses >> rules;
    std::vector<int> places(courses + 1);
    for (int place = 1, course; place <= courses; place++) {
        if (!(std::cin >> course) || course < 1 || course > courses || places[course]) {
            message << "word " << place << " is not a course that has yet to be taken";
            return REJECT;
        }
        places[course] = place;
    }
    for (int first, second; input >> first >> second;) {
        if (places[first] > places[second]) {
            message << "course " << first << " must come before course " << second;
            return REJECT;
        }
    }
    if (std::string more; std::cin >> more) {
        message << "the output goes on after the last course";
        return REJECT;
    }
    return ACCEPT;
}
