// Guess the number: the solver prints guesses, and hears higher, lower or correct.
//
// The referee starts this once for each case, with an input file, an answer file and a folder for feedback.
// Its stdin and stdout lead to the solver.

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

const int ACCEPT = 42, REJECT = 43;

int main(int, char** arguments) {
    auto finish = [&](int status, const std::string& file, const std::string& text) {
        std::ofstream(arguments[3] + ("/" + file)) << text;
        return status;
    };

    // The input file holds a large random number. Make the whole case from it, so that a seed repeats the case.
    unsigned long long number = 0;
    std::ifstream(arguments[1]) >> number;
    int secret = number % 1000 + 1;
    for (int count = 1; count <= 1000; count++) {
        std::string line, word, rest;
        std::getline(std::cin, line);
        std::istringstream(line) >> word >> rest;
        if (word.empty() || word.size() > 4 || word.find_first_not_of("0123456789") != word.npos || !rest.empty()) {
            return finish(REJECT, "teammessage.txt", "guess " + std::to_string(count) + ": expected a number");
        }
        int guess = std::stoi(word);
        if (guess == secret) {
            std::cout << "correct" << std::endl;
            return finish(ACCEPT, "score.txt", std::to_string(count));
        }
        std::cout << (guess < secret ? "higher" : "lower") << std::endl;
    }
    return finish(REJECT, "teammessage.txt", "1000 wrong guesses");
}
