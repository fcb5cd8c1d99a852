// A solver for 24 that finds nothing. Write find_solutions; the rest speaks the protocol.
// Print debugging output on std::cerr.
#include <iostream>
#include <map>
#include <string>
#include <vector>

// Expressions such as "(10-4)*(9-5)" that use each value once and make the target.
std::vector<std::string> find_solutions(const std::vector<int> &values, long long target) {
    return {};  // TODO
}

std::vector<int> read_hand() {
    const std::map<char, int> letters = {{'A', 1}, {'J', 11}, {'Q', 12}, {'K', 13}};
    std::string skipped, card;
    size_t count = 0;
    std::cin >> skipped >> count;  // HAND 4 5C 10S 9C 4H
    std::vector<int> values;
    while (values.size() < count && std::cin >> card)
        values.push_back(letters.count(card[0]) ? letters.at(card[0]) : std::stoi(card));
    return values;
}

void play_round(long long target, bool one_is_enough) {
    for (const auto &solution : find_solutions(read_hand(), target)) {
        std::cout << "GUESS " << solution << std::endl;  // endl flushes; without that, the referee never sees it
        std::string skipped, status;
        std::cin >> skipped >> skipped >> status;     // RESULT 1 ok
        if (one_is_enough && status == "ok") return;  // that ended the round
    }
    std::cout << "PASS" << std::endl;
}

int main() {
    std::string skipped, find;
    long long target = 0;
    size_t rounds = 0;
    std::cin >> skipped >> skipped >> skipped;         // GAME 24 1
    std::cin >> skipped >> target >> find >> skipped;  // RULES 24 all 1000
    std::cin >> skipped >> rounds;                     // ROUNDS 20
    for (size_t round = 0; round < rounds; round++) {
        std::cin >> skipped >> skipped;  // ROUND 1
        play_round(target, find == "one");
    }
}
