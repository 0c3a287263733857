// Sorts the courses by the longest chain of rules that leads to each.
#include <bits/stdc++.h>
using namespace std;

// No chain is longer than the number of courses, so that many rounds settle every depth.
int main() {
    ios::sync_with_stdio(false);
    int courses, count;
    cin >> courses >> count;
    vector<pair<int, int>> rules(count);
    for (auto &[first, second] : rules) cin >> first >> second;
    vector<int> depth(courses + 1), order(courses);
    for (int round = 0; round < courses; round++) {
        for (auto [first, second] : rules) depth[second] = max(depth[second], depth[first] + 1);
    }
    iota(order.begin(), order.end(), 1);
    ranges::sort(order, {}, [&](int course) { return depth[course]; });
    for (int course : order) cout << course << '\n';
}
