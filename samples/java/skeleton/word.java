import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A word guesser that gives up every round. Write chooseGuess; the rest speaks the protocol.
 * Print debugging output on System.err.
 */
class WordSolver {
    /** A wrong guess, and how it compares with the secret. */
    static final class Clue {
        final String guess;
        final int common; // letters that both have
        final int placed; // positions at which both have the same letter

        Clue(String guess, int common, int placed) {
            this.guess = guess;
            this.common = common;
            this.placed = placed;
        }
    }

    /** The next guess, given the dictionary and this round's clues. Null gives up the round. */
    static String chooseGuess(List<String> words, List<Clue> clues) {
        return null; // TODO
    }

    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    private static String[] readFields() throws IOException {
        return INPUT.readLine().split(" ");
    }

    private static void playRound(List<String> words) throws IOException {
        List<Clue> clues = new ArrayList<>();
        for (String guess = chooseGuess(words, clues); guess != null; guess = chooseGuess(words, clues)) {
            System.out.println("GUESS " + guess);
            String[] result = readFields(); // RESULT 2 1 0
            if (result[3].equals("1")) return;
            clues.add(new Clue(guess, Integer.parseInt(result[1]), Integer.parseInt(result[2])));
        }
        System.out.println("PASS");
    }

    public static void main(String[] arguments) throws IOException {
        readFields(); // GAME word 1
        int count = Integer.parseInt(readFields()[1]); // DICT 3000
        List<String> words = new ArrayList<>();
        while (words.size() < count) words.add(INPUT.readLine());
        readFields(); // RULES any 4000
        readFields(); // ROUNDS 20
        while (readFields()[0].equals("ROUND")) playRound(words);
    }
}
