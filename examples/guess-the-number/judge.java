// Guess the number: the solver prints guesses, and hears higher, lower or correct.
//
// The referee starts this once for each case, with an input file, an answer file and a folder for feedback.
// Its stdin and stdout lead to the solver.

import java.io.*;
import java.nio.file.*;

public class judge {
    static final int ACCEPT = 42, REJECT = 43;
    static String feedback;

    static void finish(int status, String file, String text) throws IOException {
        Files.write(Paths.get(feedback, file), text.getBytes());
        System.exit(status);
    }

    public static void main(String[] arguments) throws IOException {
        feedback = arguments[2];
        // The input file holds a large random number. Make the whole case from it, so that a seed repeats the case.
        long number = Long.parseLong(Files.readAllLines(Paths.get(arguments[0])).get(0).trim());
        long secret = number % 1000 + 1;
        BufferedReader moves = new BufferedReader(new InputStreamReader(System.in));
        for (int count = 1; count <= 1000; count++) {
            String line = moves.readLine();
            if (line == null || !line.trim().matches("[0-9]{1,4}")) {
                finish(REJECT, "teammessage.txt", "guess " + count + ": expected a number");
            }
            int guess = Integer.parseInt(line.trim());
            System.out.println(guess == secret ? "correct" : guess < secret ? "higher" : "lower");
            System.out.flush();
            if (guess == secret) finish(ACCEPT, "score.txt", String.valueOf(count));
        }
        finish(REJECT, "teammessage.txt", "1000 wrong guesses");
    }
}
