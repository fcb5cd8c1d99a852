// The word game as eight calls, for C++. The referee puts this file on the include path.
//
//     Initialize();                      // now dict.txt holds a count, then a word a line
//     for (int n = GetRoundNum(); n > 0; n--) {
//         StartRound();
//         while (!Correct()) Guess(...); // then ask CorrectNumber() and CorrectPosition()
//     }
//     Finish();
#ifndef GUESSLIB_H
#define GUESSLIB_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <string>

namespace guesslib {

struct Game {
    FILE *from_referee, *to_referee;
    int rounds, started;
    bool in_round;
    int number, position, correct;
};

inline Game &state() {
    static Game game;
    return game;
}

inline void require(bool condition, const char *complaint) {
    if (condition) return;
    fprintf(stderr, "GuessLib: %s\n", complaint);
    exit(1);
}

inline Game &game() {
    require(state().from_referee != NULL, "call Initialize first");
    return state();
}

// Reads up to the next line that starts with `keyword`, and gives the rest of that line.
inline const char *skip_to(const char *keyword) {
    static char line[256];
    do require(fgets(line, sizeof line, game().from_referee) != NULL, "the referee has ended the game");
    while (strncmp(line, keyword, strlen(keyword)) != 0);
    return line + strlen(keyword);
}

inline void say(const std::string &move) {
    fprintf(game().to_referee, "%s\n", move.c_str());
    fflush(game().to_referee);
}

inline void leave_round() {
    if (game().in_round) say("PASS");
    game().in_round = false;
}

}  // namespace guesslib

// Moves to the folder that holds dict.txt. From here on the program may reopen stdin, and what it
// prints goes to stderr.
inline void Initialize() {
    using namespace guesslib;
    require(state().from_referee == NULL, "call Initialize only once");
    const char *folder = getenv("REFEREE_DIR");
    require(folder != NULL && chdir(folder) == 0, "run this program with: referee --game word PROGRAM");
    state().from_referee = fdopen(dup(STDIN_FILENO), "r");
    state().to_referee = fdopen(dup(STDOUT_FILENO), "w");
    require(state().from_referee != NULL && state().to_referee != NULL, "stdin or stdout is closed");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    require(strncmp(skip_to("GAME "), "word ", 5) == 0, "this library plays only --game word");
    state().rounds = atoi(skip_to("ROUNDS "));
}

inline int GetRoundNum() { return guesslib::game().rounds; }

// Gives up the round before, if its word was not found.
inline void StartRound() {
    guesslib::Game &game = guesslib::game();
    guesslib::require(game.started++ < game.rounds, "StartRound was called after the last round");
    guesslib::leave_round();
    guesslib::skip_to("ROUND ");
    game.in_round = true;
    game.number = game.position = game.correct = 0;
}

inline void Guess(const std::string &word) {
    guesslib::Game &game = guesslib::game();
    guesslib::require(game.in_round, "call StartRound before Guess, and again after a correct guess");
    guesslib::say("GUESS " + word);
    sscanf(guesslib::skip_to("RESULT "), "%d %d %d", &game.number, &game.position, &game.correct);
    game.in_round = !game.correct;
}

// How many letters the last guess has in common with the secret.
inline int CorrectNumber() { return guesslib::game().number; }

// In how many positions the last guess matches the secret.
inline int CorrectPosition() { return guesslib::game().position; }

inline bool Correct() { return guesslib::game().correct != 0; }

// Ends the program.
inline void Finish() {
    guesslib::leave_round();
    exit(0);
}

#endif
