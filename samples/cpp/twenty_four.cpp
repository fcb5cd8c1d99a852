// Plays 24: joins any two terms by any operator until one term is left.
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>

// An expression and its exact value, top / bottom.
struct Term {
    long long top, bottom;
    std::string text;
};

std::vector<Term> joined(const Term &a, const Term &b) {
    auto text = [&](char sign) { return '(' + a.text + sign + b.text + ')'; };
    std::vector<Term> terms = {
        {a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom, text('+')},
        {a.top * b.bottom - b.top * a.bottom, a.bottom * b.bottom, text('-')},
        {a.top * b.top, a.bottom * b.bottom, text('*')},
    };
    if (b.top != 0) terms.push_back({a.top * b.bottom, a.bottom * b.top, text('/')});
    return terms;
}

void search(const std::vector<Term> &terms, long long target, std::set<std::string> &solutions) {
    if (terms.size() == 1 && terms[0].top == target * terms[0].bottom) solutions.insert(terms[0].text);
    for (size_t left = 0; left < terms.size(); left++)
        for (size_t right = 0; right < terms.size(); right++) {
            if (left == right) continue;
            for (const Term &term : joined(terms[left], terms[right])) {
                std::vector<Term> rest = terms;
                rest[left] = term;
                rest.erase(rest.begin() + right);
                search(rest, target, solutions);
            }
        }
}

std::vector<Term> read_hand() {
    const std::map<char, int> letters = {{'A', 1}, {'J', 11}, {'Q', 12}, {'K', 13}};
    size_t count = 0;
    std::cin >> count;
    std::vector<Term> hand;
    for (std::string card; hand.size() < count && std::cin >> card;) {
        int value = letters.count(card[0]) ? letters.at(card[0]) : std::stoi(card);
        hand.push_back({value, 1, std::to_string(value)});
    }
    return hand;
}

void play_round(long long target, bool one_is_enough) {
    std::set<std::string> solutions;
    search(read_hand(), target, solutions);
    if (one_is_enough && !solutions.empty()) {
        std::cout << "GUESS " << *solutions.begin() << std::endl;  // this ends the round
        return;
    }
    // A repeat costs nothing, and moves need not wait for their answers; main skips the RESULT lines.
    for (const auto &solution : solutions) std::cout << "GUESS " << solution << '\n';
    std::cout << "PASS" << std::endl;  // endl flushes; without that, the referee never sees it
}

int main() {
    long long target = 24;
    std::string find;
    for (std::string token; std::cin >> token && token != "FINISH";) {
        if (token == "RULES") std::cin >> target >> find;
        if (token == "HAND") play_round(target, find == "one");
    }
}
