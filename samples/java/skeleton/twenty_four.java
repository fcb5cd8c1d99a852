import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A solver for 24 that finds nothing. Write findSolutions; the rest speaks the protocol.
 * Print debugging output on System.err.
 */
class TwentyFourSolver {
    /** Expressions such as "(10-4)*(9-5)" that use each value once and make the target. */
    static List<String> findSolutions(List<Integer> values, long target) {
        return List.of(); // TODO
    }

    private static final List<String> RANKS = List.of("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K");
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    private static String[] readFields() throws IOException {
        return INPUT.readLine().split(" ");
    }

    private static List<Integer> readHand() throws IOException {
        List<String> fields = List.of(readFields()); // HAND 4 5C 10S 9C 4H
        List<Integer> values = new ArrayList<>();
        for (String card : fields.subList(2, fields.size())) {
            values.add(RANKS.indexOf(card.substring(0, card.length() - 1)) + 1);
        }
        return values;
    }

    private static void playRound(long target, boolean oneIsEnough) throws IOException {
        for (String solution : findSolutions(readHand(), target)) {
            System.out.println("GUESS " + solution);
            String status = readFields()[2]; // RESULT 1 ok
            if (oneIsEnough && status.equals("ok")) return; // that ended the round
        }
        System.out.println("PASS");
    }

    public static void main(String[] arguments) throws IOException {
        readFields(); // GAME 24 1
        String[] rules = readFields(); // RULES 24 all 1000
        readFields(); // ROUNDS 20
        while (readFields()[0].equals("ROUND")) playRound(Long.parseLong(rules[1]), rules[2].equals("one"));
    }
}
