// Plays Boggle: follows every path on the board for as long as it spells the start of a word.
#include <algorithm>
#include <iostream>
#include <set>
#include <string>
#include <vector>

struct Search {
    const std::vector<std::string> &words;  // sorted
    size_t shortest;
    int rows, columns;
    std::vector<std::string> tiles;  // row by row; empty while on the path
    std::set<std::string> found;

    void extend(const std::string &before, int row, int column) {
        if (row < 0 || row >= rows || column < 0 || column >= columns) return;
        std::string &tile = tiles[row * columns + column];
        if (tile.empty()) return;
        const std::string path = before + tile;
        auto next = std::lower_bound(words.begin(), words.end(), path);
        if (next == words.end() || next->compare(0, path.size(), path) != 0) return;
        if (*next == path && path.size() >= shortest) found.insert(path);
        tile.clear();
        for (int down = -1; down <= 1; down++)
            for (int right = -1; right <= 1; right++) extend(path, row + down, column + right);
        tile = path.substr(before.size());
    }
};

void play_round(const std::vector<std::string> &words, size_t shortest) {
    Search search{words, shortest, 0, 0, {}, {}};
    std::cin >> search.rows >> search.columns;
    search.tiles.resize(search.rows * search.columns);
    for (auto &tile : search.tiles) std::cin >> tile;
    for (int row = 0; row < search.rows; row++)
        for (int column = 0; column < search.columns; column++) search.extend("", row, column);
    // Moves need not wait for their answers; main skips the RESULT lines.
    for (const auto &word : search.found) std::cout << "GUESS " << word << '\n';
    std::cout << "PASS" << std::endl;  // endl flushes; without that, the referee never sees it
}

int main() {
    std::vector<std::string> words;
    size_t count, shortest = 0;
    for (std::string token; std::cin >> token && token != "FINISH";) {
        if (token == "DICT" && std::cin >> count) {
            words.resize(count);
            for (auto &word : words) std::cin >> word;
            std::sort(words.begin(), words.end());
        } else if (token == "RULES") {
            std::string scoring;
            std::cin >> scoring >> shortest;
        } else if (token == "BOARD") {
            play_round(words, shortest);
        }
    }
}
