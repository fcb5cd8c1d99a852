// A word guesser that gives up every round. Write choose_guess; the rest speaks the protocol.
// Print debugging output on std::cerr.
#include <iostream>
#include <string>
#include <vector>

// A wrong guess, and how it compares with the secret.
struct Clue {
    std::string guess;
    int common;  // letters that both have
    int placed;  // positions at which both have the same letter
};

// The next guess, given the dictionary and this round's clues. An empty one gives up the round.
std::string choose_guess(const std::vector<std::string> &words, const std::vector<Clue> &clues) {
    return "";  // TODO
}

void play_round(const std::vector<std::string> &words) {
    std::vector<Clue> clues;
    for (;;) {
        Clue clue{choose_guess(words, clues), 0, 0};
        if (clue.guess.empty()) break;
        std::cout << "GUESS " << clue.guess << std::endl;  // endl flushes; without that, the referee never sees it
        std::string skipped;
        bool correct = false;
        std::cin >> skipped >> clue.common >> clue.placed >> correct;  // RESULT 2 1 0
        if (correct || !std::cin) return;
        clues.push_back(clue);
    }
    std::cout << "PASS" << std::endl;
}

int main() {
    std::string skipped;
    size_t count = 0, rounds = 0;
    std::cin >> skipped >> skipped >> skipped;  // GAME word 1
    std::cin >> skipped >> count;               // DICT 3000
    std::vector<std::string> words(count);
    for (auto &word : words) std::cin >> word;
    std::cin >> skipped >> skipped >> skipped;  // RULES any 4000
    std::cin >> skipped >> rounds;              // ROUNDS 20
    for (size_t round = 0; round < rounds; round++) {
        std::cin >> skipped >> skipped;  // ROUND 1
        play_round(words);
    }
}
