// A Boggle solver that finds nothing. Write find_words; the rest speaks the protocol.
// Print debugging output on std::cerr.
#include <iostream>
#include <string>
#include <vector>

// board[row][column] is one letter, or "qu".
using Board = std::vector<std::vector<std::string>>;

// Made once, and then asked about every board.
struct Solver {
    std::vector<std::string> words;
    size_t min_length;

    Solver(const std::vector<std::string> &words, size_t min_length) : words(words), min_length(min_length) {}

    // The words on the board.
    std::vector<std::string> find_words(const Board &board) {
        return {};  // TODO
    }
};

void play_round(Solver &solver) {
    std::string skipped;
    size_t rows = 0, columns = 0;
    std::cin >> skipped >> rows >> columns;  // BOARD 4 4
    Board board(rows, std::vector<std::string>(columns));
    for (auto &row : board)
        for (auto &tile : row) std::cin >> tile;
    for (const auto &word : solver.find_words(board)) {
        std::cout << "GUESS " << word << std::endl;  // endl flushes; without that, the referee never sees it
        std::cin >> skipped >> skipped >> skipped;   // RESULT 1 ok
    }
    std::cout << "PASS" << std::endl;
}

int main() {
    std::string skipped;
    size_t count = 0, min_length = 0, rounds = 0;
    std::cin >> skipped >> skipped >> skipped;  // GAME boggle 1
    std::cin >> skipped >> count;               // DICT 111593
    std::vector<std::string> words(count);
    for (auto &word : words) std::cin >> word;
    std::cin >> skipped >> skipped >> min_length >> skipped;  // RULES stanford 4 1000
    std::cin >> skipped >> rounds;                            // ROUNDS 10
    Solver solver(words, min_length);
    for (size_t round = 0; round < rounds; round++) {
        std::cin >> skipped >> skipped;  // ROUND 1
        play_round(solver);
    }
}
