// Plays the word game by the textbook: always guess the first word that is still possible.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char letters[33];
} Word;

static int letters_in_common(const char *guess, const char *secret) {
    int unused[26] = {0}, common = 0;
    for (; *guess; guess++) unused[*guess - 'a']++;
    for (; *secret; secret++) common += unused[*secret - 'a']-- > 0;
    return common;
}

static int matching_positions(const char *guess, const char *secret) {
    int placed = 0;
    while (*guess && *secret) placed += *guess++ == *secret++;
    return placed;
}

static void play_round(Word *possible, int count) {
    for (;;) {
        Word guess = possible[0];
        printf("GUESS %s\n", guess.letters);
        fflush(stdout);  // without the flush, the referee never sees it
        int common, placed, correct, kept = 0;
        if (scanf(" RESULT %d %d %d", &common, &placed, &correct) != 3 || correct) return;
        for (int i = 1; i < count; i++) {
            const char *word = possible[i].letters;
            if (letters_in_common(guess.letters, word) == common && matching_positions(guess.letters, word) == placed)
                possible[kept++] = possible[i];
        }
        count = kept;
    }
}

int main(void) {
    int count;
    if (scanf("GAME word %*d DICT %d", &count) != 1) return 1;
    Word *words = calloc(count, sizeof(Word)), *possible = calloc(count, sizeof(Word));
    if (!words || !possible) return 1;
    for (int i = 0; i < count; i++)
        if (scanf("%32s", words[i].letters) != 1) return 1;

    char token[33];
    while (scanf("%32s", token) == 1 && strcmp(token, "FINISH") != 0) {
        int round;
        if (strcmp(token, "ROUND") == 0 && scanf("%d", &round) == 1) {
            memcpy(possible, words, count * sizeof(Word));
            play_round(possible, count);
        }
    }
    free(words);
    free(possible);
    return 0;
}
