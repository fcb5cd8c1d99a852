// Textbook play through GuessLib, with the habits of old contest programs.
#include <cstdio>
#include <iostream>
#include <set>
#include <vector>

#include "GuessLib.h"
using namespace std;

bool fits(const string &guess, const string &word) {
    multiset<char> letters(guess.begin(), guess.end());
    int number = 0, position = 0;
    for (size_t i = 0; i < word.size(); i++) {
        if (letters.count(word[i])) letters.erase(letters.find(word[i])), number++;
        position += i < guess.size() && guess[i] == word[i];
    }
    return number == CorrectNumber() && position == CorrectPosition();
}

int main() {
    Initialize();
    if (!freopen("dict.txt", "r", stdin)) return 1;
    size_t count;
    cin >> count;
    vector<string> words(count);
    for (string &word : words) cin >> word;
    cout << "this is no move" << endl;
    for (int round = 0; round < GetRoundNum(); round++) {
        StartRound();
        vector<string> left = words;
        while (!Correct()) {
            Guess(left[0]);
            vector<string> kept;
            for (size_t i = 1; i < left.size(); i++)
                if (fits(left[0], left[i])) kept.push_back(left[i]);
            left = kept;
        }
    }
    Finish();
    return 1;
}
