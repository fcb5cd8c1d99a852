// Guesses the middle of the numbers that are left.

#include <iostream>
#include <string>

int main() {
    int low = 1, high = 1000;
    while (true) {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;
        std::string answer;
        if (!(std::cin >> answer) || answer == "correct") break;
        if (answer == "higher") low = guess + 1;
        else high = guess - 1;
    }
}
