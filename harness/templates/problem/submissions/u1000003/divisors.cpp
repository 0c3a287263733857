// Adds both divisors of each pair.
#include <bits/stdc++.h>
using namespace std;

int main() {
    long long number;
    cin >> number;
    while (cin >> number) {
        long long sum = 0;
        for (long long i = 1; i * i <= number; i++) {
            if (number % i == 0) sum += i + number / i;
        }
        cout << sum << endl;
    }
}
